"""Arguments in, one library call, exit code out."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, CycloptsError, Parameter

import ranklens
from ranklens.cli.console import working
from ranklens.cli.flags import AuditFlags, OutputFlags, RecipeFlags, TableFlags, flag
from ranklens.errors import InputError
from ranklens.phrases import printable

app = App(
    name="ranklens",
    help="Audit a benchmark ranking: who wins, and what it would take to change that.",
    help_format="plaintext",
    version=ranklens.__version__,
    default_parameter=Parameter(negative=(), show_default=False, json_list=False),
    result_action="return_value",
)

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
        written = result.save(*output.out or (), figures=output.figures, tables=output.tables)
    if output.json:
        print(outputs.as_json(result))
    else:
        terminal.show(result, details=output.details, checks_only=checks_only)
    for target in (*(output.out or ()), output.figures, output.tables) if written else ():
        if target:
            print(f"Wrote {printable(str(target))}", file=sys.stderr)
    return result


@app.command(sort_key=0)
def demo(
    *, recipe: RecipeFlags = _RECIPE, effort: AuditFlags = _AUDIT, output: OutputFlags = _OUTPUT
) -> None:
    """Audit the bundled simulation study."""
    _deliver(lambda: ranklens.audit(ranklens.demo_plan(), **_settings(recipe, effort)), output)


@app.command(sort_key=1)
def rank(
    inputs: Inputs,
    /,
    *,
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
    effort: AuditFlags = _AUDIT,
    output: OutputFlags = _OUTPUT,
) -> None:
    """The ranking and the scenario table."""
    _deliver(lambda: ranklens.rank(inputs, **_settings(table, recipe, effort)), output)


@app.command(sort_key=2)
def audit(
    inputs: Inputs,
    /,
    *,
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
    effort: AuditFlags = _AUDIT,
    output: OutputFlags = _OUTPUT,
) -> None:
    """The ranking and every analysis that applies."""
    _deliver(lambda: ranklens.audit(inputs, **_settings(table, recipe, effort)), output)


@app.command(sort_key=3)
def check(
    inputs: Inputs,
    /,
    *,
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
    effort: AuditFlags = _AUDIT,
    output: OutputFlags = _OUTPUT,
) -> int:
    """The audit's checks. Exits 1 if a required one fails."""

    def compute() -> Any:
        settings = _settings(table, recipe, effort)
        bench = ranklens.read(inputs, **settings)
        only = effort.only or bench.plan.audit.only
        return ranklens.audit(bench, only=(*bench.plan.audit.only, "verdict") if only else None)

    return 0 if _deliver(compute, output, checks_only=True).verdict.passed else 1


@app.command(sort_key=4)
def init(
    inputs: Inputs,
    /,
    *,
    out: Annotated[Path, flag("Output", "The plan to write (plan.toml).")] = Path("plan.toml"),
    table: TableFlags = _TABLE,
    recipe: RecipeFlags = _RECIPE,
) -> None:
    """Write a commented plan, showing no results."""
    ranklens.init(inputs, out, **_settings(table, recipe))
    name = printable(str(out))
    print(f"Wrote {name}. Complete it before you look at results, then run: ranklens audit {name}")


@app.command(sort_key=5)
def report(
    saved: Annotated[Path, Parameter(name="AUDIT", help="An audit saved as JSON.")],
    /,
    *,
    output: OutputFlags = _OUTPUT,
) -> None:
    """Render a saved audit again, without the data."""
    _deliver(lambda: ranklens.Audit.load(saved), output)


@app.command(sort_key=6)
def metrics(
    name: Annotated[str | None, Parameter(help="A metric's name or alias.")] = None,
    /,
    *,
    json: Annotated[bool, flag("Output", "Print JSON.")] = False,
) -> None:
    """The metrics whose direction ranklens knows."""
    from ranklens.report.cards import show_cards

    show_cards(name, as_json=json)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        return int(code or 0)
    except InputError as error:
        message = error.with_flags()
    except CycloptsError as error:
        message = f"{error} See --help."
    except BrokenPipeError:
        # The reader of a pipe has seen enough. This keeps Python's last flush quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    print("Error:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return 2
