"""Grade a folder into a CSV file, with a row for each submission."""

import csv
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from tqdm import tqdm

from assignments.tools import handouts
from assignments.tools.grading import grade, submissions


def write_marksheet(name: str, folder: Path, sheet: Path, seconds: float) -> None:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Unpack the submissions into one.")
    if sheet.exists():
        raise ValueError(f"{sheet} exists, and may hold your own marks. Rename or delete it first.")
    if not (paths := submissions(folder)):
        raise ValueError(f"{folder} has no files in it.")
    with TemporaryDirectory() as scratch:
        handouts.build(Path(scratch), [name], verify=False)  # afresh, so that it cannot be stale
        grader = Path(scratch, "graders", f"{name}.zip")
        with ZipFile(grader) as archive:
            tests = [Path(n).stem for n in archive.namelist() if n.startswith("tests/")]
        questions = sorted(tests, key=lambda question: (len(question), question))
        # The mark at the start of the file tells Excel that it is UTF-8.
        with (
            sheet.open("x", encoding="utf-8-sig", errors="replace", newline="") as file,
            ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool,
        ):
            rows = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            rows.writerow(["file", "status", *questions, "total", "lost marks", "written answer"])
            results = pool.map(lambda path: grade(path, grader, seconds), paths)
            for path, result in zip(tqdm(paths, disable=None), results, strict=True):
                marks = [result.marks.get(question, "") for question in questions]
                total = sum(result.marks.values()) if result.marks else ""
                file_name = as_text(path.relative_to(folder).as_posix())
                texts = map(as_text, ["\n".join(result.notes), result.written[:30_000]])
                rows.writerow([file_name, result.status, *marks, total, *texts])
                file.flush()


def as_text(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet might take for a formula, number or date."""
    is_plain = re.fullmatch(r"[^\W_].*\.ipynb|[^\W\d_].{20,}", text, re.S)  # a notebook, or prose
    return text if is_plain or not text else f"'{text}"
