"""What must be stated along with a witness, so that it meets no question and the same claim."""

from ranklens.context import parts_that_follow_the_ranking
from ranklens.engine import Baseline, Claim
from ranklens.engine.table_properties import could_differ_in_scale
from ranklens.tables.left_out import have_few_results, lone_scenarios_left_out


def witness_settings(baseline: Baseline, claim: Claim) -> dict[str, str | int]:
    """The defaults that the audit went by, where a change could make them decide or move them.

    A witness lies where two methods are level, so there almost any default decides the answer.
    """
    return _defaults_in_question(baseline) | parts_that_follow_the_ranking(baseline, claim)


def _defaults_in_question(baseline: Baseline) -> dict[str, str | int]:
    bench, declared = baseline.bench, baseline.pipeline
    states, settings = declared.inputs.states, _for_gaps(baseline)
    if bench.plan.data.min_results is None and have_few_results(bench).any():
        settings["min_results"] = 0
    if not (states("pool") or states("scale")) and could_differ_in_scale(baseline):
        settings["pool"] = declared.recipe.pool
    return settings


def _for_gaps(baseline: Baseline) -> dict[str, str | int]:
    declared, lone = baseline.pipeline, lone_scenarios_left_out(baseline.bench)
    if declared.inputs.states("missing"):
        return {}
    if not lone:
        return {"missing": declared.recipe.missing} if baseline.lacking.any() else {}
    # A stated policy would bring these scenarios back, so it is stated only if a filter names them.
    columns = baseline.bench.source.keys["scenario"]
    if len(columns) != 1 or any("," in label for label in lone):
        return {}
    return {"missing": declared.recipe.missing, "where": f"{columns[0]}!={','.join(lone)}"}
