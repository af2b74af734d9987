"""Grade a folder of submissions, each in a process of its own."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from book._tools.wheel import ROOT

MEMORY_LIMIT = 2 * 2**30
PROMPT = "_Type your answer here, replacing this text._"
# The student may have deleted otter's first cell, or may change folder and lose the checks.
FIRST_CELL = """\
import os, otter
grader = otter.Notebook()
get_ipython().events.register("post_run_cell", lambda _, go=os.chdir, to=os.getcwd(): go(to))"""


@dataclass
class Result:
    """What became of one file. It has no marks if it could not be run to its end."""

    status: str
    marks: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    written: str = ""


def submissions(folder: Path) -> list[Path]:
    """Every file in the folder or below it, apart from the litter that programs leave."""
    litter = (".", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and path.suffix != ".whl"
        and not any(part.startswith(litter) for part in path.relative_to(folder).parts)
    )


def grade(path: Path, grader: Path, seconds: float) -> Result:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
        written = _written_answer(notebook)
    except Exception as error:  # nbformat has many ways to refuse a file
        return Result("not a notebook", notes=[f"{type(error).__name__}: {error}"[:200]])
    claimed = notebook.metadata.get("otter", {}).get("assignment_name", grader.stem)
    if claimed != grader.stem:
        return Result("wrong assignment", notes=[f"This is {claimed}."])
    # The student's editor may have named a kernel that only they have, or dropped otter's label.
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
    notebook.metadata.otter = {"assignment_name": grader.stem}
    notebook.cells.insert(0, nbformat.v4.new_code_cell(FIRST_CELL))

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy, report = Path(scratch, f"{grader.stem}.ipynb"), Path(scratch, "report.json")
        copy.write_text(json.dumps(notebook))
        command = [sys.executable, "-m", "assignments.tools.run_one", copy, grader, report]
        stopped = _run(command, scratch, seconds)
        found = json.loads(report.read_text()) if report.exists() else {"marks": {}, "errors": []}
    if stopped or not found["marks"]:
        cause = ", ".join(found["errors"]) or "the kernel died"
        return Result(stopped or f"crashed: {cause}", written=written)
    status = (
        f"graded, but a cell raised {', '.join(found['errors'])}" if found["errors"] else "graded"
    )
    return Result(status, found["marks"], found["notes"], written)


def _written_answer(notebook: nbformat.NotebookNode) -> str:
    """All the prose after a written question, in however many cells the student has put it."""
    paragraphs, reading = [], False
    for cell in notebook.cells:
        if "<!-- BEGIN QUESTION -->" in cell.source or cell.source.startswith("grader.check("):
            reading = cell.cell_type != "code"
        elif reading and cell.cell_type != "code":
            paragraphs.append(cell.source.replace(PROMPT, "").replace("<!-- END QUESTION -->", ""))
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))


def _run(command: list, scratch: str, seconds: float) -> str | None:
    """Run a command, and say why if it had to be stopped. Nothing that it started outlives it."""
    settings = {
        "TMPDIR": scratch,
        "OMP_NUM_THREADS": "1",
        # A student's leftover "%pip install" must not change the instructor's environment.
        "PIP_NO_INDEX": "1",
        "PIP_DRY_RUN": "1",
    }
    quiet = subprocess.DEVNULL
    process = psutil.Popen(
        command, cwd=ROOT, env=os.environ | settings, stdin=quiet, stdout=quiet, stderr=quiet
    )
    deadline, family = time.monotonic() + seconds, {process}
    try:
        while process.poll() is None:
            if time.monotonic() > deadline:
                return f"timed out after {seconds:g} seconds"
            with suppress(psutil.Error):
                family.update(children := process.children(recursive=True))
                if sum(p.memory_info().rss for p in [process, *children]) > MEMORY_LIMIT:
                    return f"crashed: used over {MEMORY_LIMIT / 2**30:g} GiB, perhaps in a loop"
            time.sleep(0.1)
        return None
    finally:
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        process.wait()
