"""The one pipeline from a Benchmark and a recipe to a ranking."""

from ranklens.engine.grid import Levels, recipe_scores
from ranklens.engine.pipeline import Pipeline, Stages

__all__ = ["Levels", "Pipeline", "Stages", "recipe_scores"]
