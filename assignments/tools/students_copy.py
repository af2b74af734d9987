"""A copy of the course that holds no solution, no hidden check and no history."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from assignments.tools import handouts
from book._tools.wheel import ROOT


def write_students_copy(archive: Path) -> None:
    # Only files that git tracks, so that no stray folder of submissions or marks can slip in.
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True)
    tracked = [name for name in listing.stdout.split("\0") if (ROOT / name).is_file()]
    if not tracked:
        raise ValueError("The copy is made from the files that git tracks. Run this in a clone.")
    archive.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        handouts.build(Path(scratch), handouts.names(), verify=False)
        with ZipFile(archive, "w", ZIP_DEFLATED) as copy:
            for name in tracked:
                if not name.startswith("assignments/"):
                    copy.write(ROOT / name, f"svm-course/{name}")
            for handout in sorted(Path(scratch, "student").iterdir()):
                copy.write(handout, f"svm-course/handouts/{handout.name}")
