"""The list of commands, and the exit codes."""

import os
import shlex
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

import ranklens
from ranklens.errors import InputError, OpenQuestions
from ranklens.mentions import as_flag, on_command_line
from ranklens.phrases import printable

_COMMANDS = {
    "demo": "Audit the bundled simulation study.",
    "rank": "The ranking and the scenario table.",
    "audit": "The ranking and every analysis that applies.",
    "check": "The audit's checks. Exits 1 if a required one fails.",
    "init": "Write a commented plan, showing no results.",
    "report": "Render a saved audit again, without the data.",
    "metrics": "The metrics whose direction ranklens knows.",
}

app = App(
    name="ranklens",
    help="Audit a benchmark ranking: who wins, and what it would take to change that.",
    help_format="plaintext",
    version=ranklens.__version__,
    default_parameter=Parameter(negative=(), show_default=False, json_list=False),
    result_action="return_value",
)

# Loaded by name, so that listing the commands does not wait for NumPy.
for position, (name, summary) in enumerate(_COMMANDS.items()):
    app.command(f"ranklens.cli.commands:{name}", name=name, help=summary, sort_key=position)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    with on_command_line():
        return _run(sys.argv[1:] if arguments is None else arguments)


def _run(arguments: Sequence[str]) -> int:
    try:
        code = app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        return int(code or 0)
    except OpenQuestions as error:
        flags = (as_flag(name, value) for name, value in error.suggested.items())
        command = " ".join(["ranklens", shlex.join(arguments), *flags])
        message = f"{error}\nFor example:\n  {command}"
    except InputError as error:
        message = str(error)
    except CycloptsError as error:
        message = f"{error} See --help."
    except BrokenPipeError:
        # The reader of a pipe has seen enough. This keeps Python's last flush quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    print("Error:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return 2
