"""Arguments in, one library call, exit code out."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import ranklens
from ranklens.cli.console import working
from ranklens.cli.flags import AuditFlags, RecipeFlags, flag
from ranklens.cli.output_flags import OutputFlags
from ranklens.cli.table_flags import TableFlags
from ranklens.phrases import printable

Inputs = Annotated[
    list[str],
    Parameter(name="INPUT", help="Result files, - for standard input, or one plan.toml."),
]
_TABLE, _RECIPE, _AUDIT, _OUTPUT = TableFlags(), RecipeFlags(), AuditFlags(), OutputFlags()


def _settings(*groups: TableFlags | RecipeFlags | AuditFlags) -> dict[str, Any]:
    return {name: value for group in groups for name, value in group.settings().items()}


def _deliver(compute: Callable[[], Any], output: OutputFlags, checks_only: bool = False) -> Any:
    from ranklens.report import outputs, terminal

    outputs.check_targets(output.out or (), output.figures, output.tables)
    with working(), ExitStack() as stack:
        if output.figures or any(path.suffix.lower() == ".html" for path in output.out or ()):
            from ranklens.report.charts import warm_up

            stack.callback(warm_up().join)
        result = compute()
        result.save(*output.out or (), figures=output.figures, tables=output.tables)
    if output.json:
        print(outputs.as_json(result))
    else:
        terminal.show(result, details=output.details, checks_only=checks_only)
    for target in (*(output.out or ()), output.figures, output.tables):
        if target:
            print(f"Wrote {printable(str(target))}", file=sys.stderr)
    return result


def demo(
    *, recipe: RecipeFlags = _RECIPE, effort: AuditFlags = _AUDIT, output: OutputFlags = _OUTPUT
) -> None:
    _deliver(lambda: ranklens.audit(ranklens.demo_plan(), **_settings(recipe, effort)), output)


def rank(
    inputs: Inputs,
    /,
    *,
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
    effort: AuditFlags = _AUDIT,
    output: OutputFlags = _OUTPUT,
) -> None:
    _deliver(lambda: ranklens.rank(inputs, **_settings(table, recipe, effort)), output)


def audit(
    inputs: Inputs,
    /,
    *,
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
    effort: AuditFlags = _AUDIT,
    output: OutputFlags = _OUTPUT,
) -> None:
    _deliver(lambda: ranklens.audit(inputs, **_settings(table, recipe, effort)), output)


def check(
    inputs: Inputs,
    /,
    *,
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
    effort: AuditFlags = _AUDIT,
    output: OutputFlags = _OUTPUT,
) -> int:
    def compute() -> Any:
        bench = ranklens.read(inputs, **_settings(table, recipe, effort))
        only: Any = bench.plan.audit.only
        return ranklens.audit(bench, only=(*only, "verdict") if only else None)

    return 0 if _deliver(compute, output, checks_only=True).verdict.passed else 1


def init(
    inputs: Inputs,
    /,
    *,
    out: Annotated[Path, flag("Output", "The plan to write (plan.toml).")] = Path("plan.toml"),
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
) -> None:
    ranklens.init(inputs, out, **_settings(table, recipe))
    name = printable(str(out))
    print(f"Wrote {name}. Complete it before you look at results, then run: ranklens audit {name}")


def report(
    saved: Annotated[Path, Parameter(name="AUDIT", help="An audit saved as JSON.")],
    /,
    *,
    output: OutputFlags = _OUTPUT,
) -> None:
    _deliver(lambda: ranklens.Audit.load(saved), output)


def metrics(
    name: Annotated[str | None, Parameter(help="A metric's name or alias.")] = None,
    /,
    *,
    json: Annotated[bool, flag("Output", "Print JSON.")] = False,
) -> None:
    from ranklens.report.cards import show_cards

    show_cards(name, as_json=json)
