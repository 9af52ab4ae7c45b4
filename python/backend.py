"""Lets pip install from a clone. The wheel comes from the command that builds a release, so Go is all it needs."""

import shutil
import subprocess
from pathlib import Path


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    if not shutil.which("go"):
        raise SystemExit("bloomlink: building from a clone needs Go 1.26 on the PATH; install it, or install a wheel")
    command = ["go", "run", "./internal/release", "-wheel", str(Path(wheel_directory).resolve())]
    built = subprocess.run(command, cwd=Path(__file__).resolve().parents[1], check=True, stdout=subprocess.PIPE)
    return built.stdout.decode().strip()
