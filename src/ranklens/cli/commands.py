"""Arguments in, one library call, exit code out."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import ranklens
from ranklens.cli.console import warnings_as_lines, working
from ranklens.cli.flags import as_keywords, flag, flags_of
from ranklens.cli.output_flags import OutputFlags
from ranklens.settings import SETTINGS
from ranklens.settings.tables import GROUPS, READING_GROUPS
from ranklens.text.phrases import printable
from ranklens.text.shell import quoted

Inputs = Annotated[list[str], Parameter(name="INPUT", help=SETTINGS["files"].flag.help)]
Flags: Any = flags_of(GROUPS)
DemoFlags: Any = flags_of(set(GROUPS) - set(READING_GROUPS))
_FLAGS, _DEMO_FLAGS, _OUTPUT = Flags(), DemoFlags(), OutputFlags()


def _deliver(
    compute: Callable[[], Any],
    output: OutputFlags,
    jobs: int | None = None,
    checks_only: bool = False,
) -> Any:
    if jobs and jobs > 0 and "polars" not in sys.modules:
        # polars sizes its pool of threads once, as it loads.
        os.environ["POLARS_MAX_THREADS"] = str(jobs)
    from ranklens.records.columns import as_json
    from ranklens.report import terminal
    from ranklens.report.outputs import Targets

    targets = Targets(output.out or (), output.figures, output.tables, output.paper_table)
    targets.check()
    with working():
        result = compute()
    with warnings_as_lines():
        targets.save(result, result.input_paths)
    if output.json:
        print(as_json(result).decode(), end="")
    else:
        terminal.show(result, details=output.details, checks_only=checks_only)
    for target in (*(output.out or ()), output.figures, output.tables, output.paper_table):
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

    return 0 if _deliver(compute, output, flags.jobs, checks_only=True).verdict.passed else 1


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
    saved: Annotated[Path, Parameter(name="AUDIT", help="An audit saved as JSON.")],
    /,
    *,
    output: OutputFlags = _OUTPUT,
) -> None:
    audit = ranklens.Audit.load(saved)
    with audit.rendering():
        _deliver(lambda: audit, output)


def metrics(
    name: Annotated[str | None, Parameter(help="A metric's name or alias.")] = None,
    /,
    *,
    json: Annotated[bool, flag("Output", "Print JSON.")] = False,
) -> None:
    from ranklens.report.cards import show_cards

    show_cards(name, as_json=json)
