"""The list of commands, and the exit codes."""

import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

import ranklens
from ranklens.errors import InputError, OpenQuestions
from ranklens.text.mentions import spelt_by
from ranklens.text.phrases import printable
from ranklens.text.shell import quoted

_COMMANDS = {
    "demo": "Audit the bundled simulation study.",
    "rank": "The ranking and the scenario table.",
    "audit": "The ranking and every analysis that applies.",
    "check": "The audit's checks. Exits 1 if a required one fails.",
    "diff": "What changed between two releases, and why the order did.",
    "init": "Write a commented plan, showing no results.",
    "report": "Render a saved audit or diff again, without the data.",
    "metrics": "The metrics whose direction ranklens knows.",
}

app = App(
    name="ranklens",
    help="Audit a benchmark ranking: who wins, and what it would take to change that.",
    help_format="plaintext",
    version=ranklens.__version__,
    default_parameter=Parameter(negative=(), show_default=False, json_list=False),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)

# Loaded by name, so that listing the commands does not wait for NumPy.
for position, (name, summary) in enumerate(_COMMANDS.items()):
    app.command(f"ranklens.cli.commands:{name}", name=name, help=summary, sort_key=position)


def as_flag(name: str, value: object = None) -> str:
    """A setting as it is typed on the command line."""
    from ranklens.cli.flags import flag_name, negative_name

    flag = flag_name(name)
    if value is None or value is True:
        return flag
    if value is False:
        return negative_name(name)
    if isinstance(value, dict):
        words = [
            f"{key}={':'.join(map(str, item)) if isinstance(item, list) else item}"
            if item is not None
            else key
            for key, item in value.items()
        ]
    else:
        words = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    # After a space, a value such as -x would be taken for a flag.
    return " ".join(f"{flag}{'=' if w.startswith('-') else ' '}{quoted(w)}" for w in words)


@spelt_by(as_flag)
def run(arguments: Sequence[str]) -> int:
    try:
        return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except OpenQuestions as error:
        flags = (as_flag(name, value) for name, value in error.suggested.items())
        command = " ".join(["ranklens", *map(quoted, arguments), *flags])
        message = f"{error}\nFor example:\n  {command}" if error.suggested else str(error)
    except InputError as error:
        message = str(error)
    except CycloptsError as error:
        message = f"{error} See --help."
    print("Error:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return 2
