"""The command line. `main` sets the process up, and only then imports the commands, which takes a while."""

import gc
import os
import signal
import sys

from id3gen.garbage import collecting_seldom

_INTERRUPTED = 130


def _tune() -> None:
    # The learner does no linear algebra, and starting BLAS's threads is a third of NumPy's import time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A thread that comes back from NumPy or Polars waits this long for the interpreter.
    sys.setswitchinterval(0.0005)


def main() -> None:
    was_interrupted = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        if sys.stderr is None:  # It is closed, and `print` would then write notes among the results.
            sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        _tune()
        with collecting_seldom():
            from id3gen.cli.app import run

            status = run(sys.argv[1:])
            # The process is about to end, so nothing needs collecting.
            gc.freeze()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    except BaseException:
        # Libraries turn Ctrl-C into errors of their own, above all while they load.
        if not was_interrupted:
            raise
        status = _INTERRUPTED
    sys.exit(status)
