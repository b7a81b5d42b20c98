"""Random boards, recipes and claims for the laws. Options come from the product's own tables.

A law is a function of a seed. `SEEDS` are those that every test run tries, and the environment
variable RANKLENS_SEEDS, such as `1000:3000`, replaces them for a longer search.
"""

import os
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np
import polars as pl

import ranklens as rl
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stages.scaling import SCALES
from ranklens.plan import Data

SEEDS = range(*map(int, os.environ.get("RANKLENS_SEEDS", "0:15").split(":")))
KEYS = {"method": "method", "scenario": "dataset"}
# Every value lies between 0 and 1, so any of these can be any metric.
DIRECTIONS = ("lower", "higher", "lower", "higher", 0.45, {"at_most": 0.4})
# The settings whose values name methods.
_NAME_METHODS = ("claim", "beats", "references", "fallback")


@dataclass(frozen=True)
class Board:
    """A long table, with the keywords that read and audit it.

    Its columns are method, dataset, perhaps seed or fold, the traits family, source and n, the
    metrics m1, m2, ... and perhaps their errors m1_se, m2_se, ...
    """

    table: pl.DataFrame
    settings: dict = field(default_factory=dict)

    @property
    def methods(self):
        return self.table["method"].unique().sort().to_list()

    @property
    def scenarios(self):
        return self.table["dataset"].unique().sort().to_list()

    @property
    def metrics(self):
        return list(self.settings["metrics"])

    def but(self, **settings):
        """With these settings. `None` unsets one."""
        return replace(self, settings=self.settings | settings)

    def with_table(self, table):
        return replace(self, table=table)

    def without_claim(self):
        return self.but(claim=None, beats=None, within=None)

    def run(self, function=rl.audit, **settings):
        """The result, or the error if ranklens refuses or asks."""
        try:
            return function(self.table, **self.settings | settings)
        except rl.InputError as error:
            return error

    def shuffled(self, rng):
        """With its rows and columns in another order."""
        rows = self.table[rng.permutation(len(self.table))]
        metrics = {
            str(name): self.settings["metrics"][name] for name in rng.permutation(self.metrics)
        }
        return self.with_table(rows.select(rng.permutation(rows.columns))).but(metrics=metrics)

    def renamed(self, names):
        """With new labels for methods, scenarios and the levels of traits."""
        table = self.table.with_columns(pl.col(pl.String).replace(names))
        changed = {}
        for name in _NAME_METHODS:
            if given := self.settings.get(name):
                changed[name] = (
                    names[given] if isinstance(given, str) else [names[x] for x in given]
                )
        if isinstance(weights := self.settings.get("scenario_weights"), dict):
            changed["scenario_weights"] = {names[label]: w for label, w in weights.items()}
        return self.with_table(table).but(**changed)


def refused(result):
    return isinstance(result, rl.InputError)


def draw_board(seed, **settings):
    """The board of this seed. The settings replace those that were drawn."""
    rng = np.random.default_rng(seed)
    table, reading = _table(rng)
    board = Board(table, KEYS | reading | {"resamples": 200})
    board = board.but(**_recipe(rng, board), **_design(rng, board), **_claim(rng, board))
    return board.but(**settings)


def _pick(rng, options):
    options = list(options)
    return options[rng.integers(len(options))]


def _table(rng):
    shape = (
        _pick(rng, [2, 3, 3, 4, 5]),
        _pick(rng, [1, 2, 4, 7, 7, 10]),
        _pick(rng, [1, 1, 1, 2, 3]),
        _pick(rng, [1, 1, 3, 6]),
    )
    n_methods, n_scenarios, n_metrics, n_replicates = shape
    skill = rng.normal(0, _pick(rng, [0, 0.3, 1]), (n_methods, 1, 1, 1))
    difficulty = rng.normal(0, 0.4, (n_scenarios, n_metrics, 1))
    fit = rng.normal(0, 0.3, (*shape[:3], 1))
    values = 0.1 + 0.8 / (1 + np.exp(skill + difficulty + fit + rng.normal(0, 0.3, shape)))
    if rng.random() < 0.35:
        values = np.round(values, 1)
    values[rng.random(shape) < _pick(rng, [0, 0, 0, 0.08])] = np.nan

    method, scenario, replicate = np.indices((n_methods, n_scenarios, n_replicates)).reshape(3, -1)
    columns = {
        "method": ["ABCDE"[index] for index in method],
        "dataset": [f"d{index}" for index in scenario],
        "family": [f"f{level}" for level in rng.integers(3, size=n_scenarios)[scenario]],
        "source": [f"s{index // 2}" for index in scenario],
        "n": rng.integers(20, 400, n_scenarios)[scenario],
    }
    reading = {"metrics": {f"m{k + 1}": _pick(rng, DIRECTIONS) for k in range(n_metrics)}}
    kept = ~(rng.random(shape[:2]) < _pick(rng, [0, 0, 0, 0.12]))[method, scenario]
    if n_replicates > 1:
        reading["replicate"] = _pick(rng, ["seed", "seed", "fold"])
        unpaired = rng.random() < 0.3
        columns[reading["replicate"]] = replicate + 100 * method * unpaired
        kept &= (replicate == 0) | (rng.random(len(kept)) > _pick(rng, [0, 0, 0, 0.15]))
    has_errors = rng.random() < 0.2
    for k, name in enumerate(reading["metrics"]):
        columns[name] = values[method, scenario, k, replicate]
        if has_errors:
            columns[f"{name}_se"] = np.round(rng.uniform(0, 0.05, len(method)), 2)
    if rng.random() < 0.1:
        reading["items"] = "n"
    # Every method and every scenario has a row.
    kept |= (method == scenario % n_methods) | (scenario == method % n_scenarios)
    return pl.DataFrame(columns).filter(kept), reading


def _recipe(rng, board):
    """Each choice is stated now and then, and with it whatever some option of it needs."""
    recipe = {
        choice: _pick(rng, options) for choice, options in CHOICES.items() if rng.random() < 0.35
    }
    if POOLS[recipe.get("pool", "mean")].shifted:
        recipe["shift"] = 1
    against = SCALES[recipe["scale"]].against if recipe.get("scale") in SCALES else None
    if against == "anchors" or rng.random() < 0.2:
        recipe |= {"anchors": (0, 1), "clip": bool(rng.random() < 0.3)}
    if against in ("references", "one reference"):
        recipe["references"] = board.methods[: 1 if against == "one reference" else 2]
    if recipe.get("missing") == "penalty" or rng.random() < 0.1:
        recipe["penalty"] = {
            name: 0.05 if better == "higher" else 0.95
            for name, better in board.settings["metrics"].items()
        }
    if recipe.get("missing") == "fallback":
        recipe["fallback"] = board.methods[0]
    for choice, labels in (
        ("scenario_weights", board.scenarios),
        ("metric_weights", board.metrics),
    ):
        if rng.random() < 0.2:
            recipe[choice] = {label: int(rng.integers(1, 4)) for label in labels}
    return recipe


def _design(rng, board):
    design = {}
    for name, trait in (("groups", "family"), ("clusters", "source")):
        if rng.random() < 0.2:
            design[name] = trait
    if rng.random() < 0.25:
        design["resample"] = _pick(rng, get_args(Data.model_fields["resample"].annotation))
    if "replicate" in board.settings and rng.random() < 0.4:
        stated, _ = get_args(Data.model_fields["dependence"].annotation)
        design["dependence"] = _pick(rng, get_args(stated))
    if rng.random() < 0.1:
        design["equivalence"] = 0.01
    return design


def _claim(rng, board):
    subject, *others = map(str, rng.permutation(board.methods))
    claims = [
        {},
        {},
        {},
        {"claim": subject, "within": int(rng.integers(1, len(others) + 1))},
        {"claim": subject, "beats": others[: rng.integers(1, len(others) + 1)]},
    ]
    return _pick(rng, claims)
