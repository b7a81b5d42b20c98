"""Arguments in, one library call, exit code out."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import ranklens
from ranklens.cli.console import warnings_as_lines, working
from ranklens.cli.flags import OutputFlags, as_keywords, flag, flags_of
from ranklens.errors import InputError
from ranklens.report.charts import renderer
from ranklens.settings import SETTINGS
from ranklens.settings.tables import GROUPS, READING_GROUPS
from ranklens.text.phrases import printable
from ranklens.text.shell import quoted

Inputs = Annotated[list[str], Parameter(name="INPUT", help=SETTINGS["files"].flag.help)]
Flags: Any = flags_of(GROUPS)
DemoFlags: Any = flags_of(set(GROUPS) - set(READING_GROUPS))
_FLAGS, _DEMO_FLAGS, _OUTPUT = Flags(), DemoFlags(), OutputFlags()


@contextmanager
def _charts_drawn_meanwhile() -> Iterator[None]:
    """Drawing takes about as long as the audit, and another core can do it at the same time."""
    if renderer.why_unavailable():
        yield
        return
    with renderer.in_the_background() as begin:
        from ranklens.api.analysis import watched_by
        from ranklens.report.charts.rendering import drawing_ahead

        with watched_by(drawing_ahead(begin)):
            yield


def _deliver(
    compute: Callable[[], Any],
    output: OutputFlags,
    jobs: int | None = None,
    view: Literal["whole", "checks", "diff"] = "whole",
) -> Any:
    if output.brief and (output.json or output.details):
        raise InputError("--brief cannot be printed with --json or --details. Add --out for more.")
    if jobs and jobs > 0 and "polars" not in sys.modules:
        # polars sizes its pool of threads once, as it loads.
        os.environ["POLARS_MAX_THREADS"] = str(jobs)
    from ranklens.api.outputs import OF_DIFFS, OF_RANKINGS
    from ranklens.records.columns import as_json
    from ranklens.report import console, terminal
    from ranklens.report.outputs import Targets

    outputs: Any = OF_DIFFS if view == "diff" else OF_RANKINGS
    targets = Targets(outputs, output.out or (), output.figures, output.tables, output.paper_table)
    targets.check()
    with _charts_drawn_meanwhile() if targets.has_charts and jobs != 1 else nullcontext():
        with working():
            result = compute()
        with warnings_as_lines():
            targets.save(result, result.input_paths)
    if output.json:
        print(as_json(result).decode(), end="")
    elif output.brief:
        print(result.brief(), end="")
    elif view == "checks":
        terminal.print_checks(console.new_console(), result)
    else:
        hint = terminal.FLAGS_FOR_MORE
        outputs.print_to(console.new_console(), result, details=output.details, hint=hint)
    figures = None if output.figures and renderer.why_unavailable() else output.figures
    for target in (*(output.out or ()), figures, output.tables, output.paper_table):
        if target:
            print(f"Wrote {printable(str(target))}", file=sys.stderr)
    return result


def demo(*, flags: DemoFlags = _DEMO_FLAGS, output: OutputFlags = _OUTPUT) -> None:
    _deliver(lambda: ranklens.audit(ranklens.demo_plan(), **as_keywords(flags)), output, flags.jobs)


def rank(inputs: Inputs, /, *, flags: Flags = _FLAGS, output: OutputFlags = _OUTPUT) -> None:
    _deliver(lambda: ranklens.rank(inputs, **as_keywords(flags)), output, flags.jobs)


def audit(inputs: Inputs, /, *, flags: Flags = _FLAGS, output: OutputFlags = _OUTPUT) -> None:
    _deliver(lambda: ranklens.audit(inputs, **as_keywords(flags)), output, flags.jobs)


def check(inputs: Inputs, /, *, flags: Flags = _FLAGS, output: OutputFlags = _OUTPUT) -> int:
    def compute() -> Any:
        bench = ranklens.read(inputs, **as_keywords(flags))
        only: Any = bench.plan.audit.only
        return ranklens.audit(bench, only=(*only, "verdict") if only else None)

    return 0 if _deliver(compute, output, flags.jobs, "checks").verdict.passed else 1


def diff(
    old: Annotated[str, Parameter(name="OLD", help="The old release: a file, folder or plan.")],
    new: Annotated[str, Parameter(name="NEW", help="The new one. Flags apply to both.")],
    /,
    *,
    fail_on: Annotated[
        list[str] | None,
        flag(
            "Output",
            "Exit 1 on: worse (a method got worse; under --claim, that one), winner (first place "
            "changed), revised (a result changed). Repeatable.",
        ),
    ] = None,
    flags: Flags = _FLAGS,
    output: OutputFlags = _OUTPUT,
) -> int:
    def compute() -> Any:
        gates: Any = fail_on
        return ranklens.diff(old, new, fail_on=gates, **as_keywords(flags))

    return 0 if _deliver(compute, output, flags.jobs, "diff").passed else 1


def init(
    inputs: Inputs,
    /,
    *,
    out: Annotated[Path, flag("Output", "The plan to write (plan.toml).")] = Path("plan.toml"),
    flags: Flags = _FLAGS,
) -> None:
    ranklens.init(inputs, out, **as_keywords(flags))
    command = f"ranklens audit {quoted(str(out))}"
    print(printable(f"Wrote {out}. Complete it before you look at results, then run: {command}"))


def report(
    saved: Annotated[Path, Parameter(name="AUDIT", help="An audit or a diff saved as JSON.")],
    /,
    *,
    output: OutputFlags = _OUTPUT,
) -> None:
    from ranklens.api.saved import Diff, load

    result = load(saved)
    with result.rendering():
        _deliver(lambda: result, output, view="diff" if isinstance(result, Diff) else "whole")


def metrics(
    name: Annotated[str | None, Parameter(help="A metric's name or alias.")] = None,
    /,
    *,
    json: Annotated[bool, flag("Output", "Print JSON.")] = False,
) -> None:
    from ranklens.report.cards import show_cards

    show_cards(name, as_json=json)
