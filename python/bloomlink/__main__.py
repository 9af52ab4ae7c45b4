"""The command, for those who installed the wheel."""

import os
import subprocess
import sys

from ._program import program


def main() -> None:
    command = [str(program()), *sys.argv[1:]]
    if os.name == "nt":  # where execv would return to the shell at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
