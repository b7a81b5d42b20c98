"""The start of the process. It loads little, so that Ctrl-C is handled from the first moment."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from ranklens.cli.process import guarded_streams, stopping_on_signals


def main(arguments: Sequence[str] | None = None) -> int:
    if "numpy" not in sys.modules:
        # Otherwise each copy of OpenBLAS starts a thread for every core as it loads.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        # Loading the libraries makes some 300,000 objects and no garbage, so look for it later.
        gc.set_threshold(1_000_000)
        # Nor is there any need to look at the end.
        atexit.register(gc.freeze)
    with guarded_streams() as stdout, stopping_on_signals():
        from ranklens.cli.app import run

        code = 2 if stdout.failure else run(sys.argv[1:] if arguments is None else arguments)
        stdout.flush()
        if stdout.failure:
            print(f"Error: Cannot write to standard output: {stdout.failure}.", file=sys.stderr)
            return 2
        return code
