"""Pack svmlib as the wheel that the built book and the handouts carry."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]


def build_wheel(folder: Path) -> Path:
    """Write the wheel into a folder, in place of any older one."""
    for old in folder.glob("svmlib-*.whl"):
        old.unlink()
    # In the checkout, setuptools would leave a build folder, and later pack stale files from it.
    with TemporaryDirectory() as copy:
        shutil.copytree(ROOT / "svmlib", Path(copy, "svmlib"))
        for name in ("pyproject.toml", "README.md"):
            shutil.copy(ROOT / name, copy)
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-index"]
        options = ["--no-deps", "--no-build-isolation", "--wheel-dir"]
        subprocess.run([*pip, *options, folder, copy], check=True)
    return next(folder.glob("svmlib-*.whl"))
