"""From a Benchmark and a recipe to a ranking, and the claim that analyses put to the test."""

from ranklens.core.stats.search import NOBODY
from ranklens.engine.baseline import Baseline
from ranklens.engine.board import Board
from ranklens.engine.budget import Budget
from ranklens.engine.claim import Claim
from ranklens.engine.experiment import Experiment
from ranklens.engine.pipeline import Pipeline

__all__ = ["NOBODY", "Baseline", "Board", "Budget", "Claim", "Experiment", "Pipeline"]
