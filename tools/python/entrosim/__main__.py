"""The `entrosim` command."""

import os
import shlex
import signal
import sys

from . import _core


def main() -> None:
    for caught in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(caught, signal.SIG_DFL)
    os.environ.setdefault("ENTROSIM_PYTHON", sys.executable)
    os.environ["ENTROSIM_COMMAND"] = shlex.join([sys.executable, "-m", "entrosim"])
    sys.exit(_core.main(sys.argv))


if __name__ == "__main__":
    main()
