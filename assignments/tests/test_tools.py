"""Handing out and grading, from end to end."""

import csv
import json
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from assignments.tools import handouts
from assignments.tools.grading import grade
from assignments.tools.marksheet import as_text, write_marksheet
from assignments.tools.students_copy import write_students_copy
from book._tools.wheel import ROOT

each_assignment = pytest.mark.parametrize("name", handouts.names())


def source_of(name):
    return nbformat.read(handouts.SOURCES / f"{name}.ipynb", 4)


def filled_in(built, name):
    """The student's notebook, with the model solution typed into each answer cell."""
    notebook, cells = nbformat.read(built / "student" / f"{name}.ipynb", 4), source_of(name).cells
    solutions = iter(c.source for c in cells if c.cell_type == "code" and "SOLUTION" in c.source)
    for cell in notebook.cells:
        if "otter_answer_cell" in cell.metadata.get("tags", []):
            cell.source = (
                next(solutions) if cell.cell_type == "code" else "=My reasons, in Ελληνικά."
            )
    return notebook


def secrets(name):
    """Pieces of solutions, model answers and hidden checks, long enough not to occur by chance."""
    cells = source_of(name).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    blocks = re.findall(r"# BEGIN SOLUTION.*?\n(.*?)# END SOLUTION", text, re.S)
    blocks += re.findall(r" = (.*)  # SOLUTION", text)
    blocks += [cell.source for cell in cells if "*Marks:" in cell.source]
    lines = [line.strip() for block in blocks for line in block.splitlines()]
    return [
        "def hidden_",
        "None, hidden=True",
        *(s for s in lines if len(s) > 34 and "import" not in s),
    ]


@each_assignment
def test_the_solution_earns_every_mark_and_the_blank_notebook_none(built, name, tmp_path):
    (folder := tmp_path / "handed in").mkdir()
    nbformat.write(filled_in(built, name), folder / "solved.ipynb")
    shutil.copy(built / "student" / f"{name}.ipynb", folder / "blank.ipynb")
    write_marksheet(name, folder, tmp_path / "marks.csv", 300)
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
        blank, solved = csv.DictReader(file)
    text = "\n".join(cell.source for cell in source_of(name).cells)
    worth = dict(re.findall(r"name: (q\d)\npoints: \[0, (\d)\]", text))
    assert {question: solved[question] for question in worth} == worth
    assert {blank[question] for question in worth} == {"0"} and blank["written answer"] == ""
    assert blank["status"] == solved["status"] == "graded" and solved["lost marks"] == ""
    assert int(solved["total"]) + int(re.findall(r"points: (\d)\nmanual", text)[0]) == 20


@each_assignment
def test_no_secret_reaches_the_students_notebook(built, name):
    notebook = nbformat.read(built / "student" / f"{name}.ipynb", 4)
    text = "\n".join([*(c.source for c in notebook.cells), *notebook.metadata.otter.tests.values()])
    assert len(secrets(name)) > 10 and [secret for secret in secrets(name) if secret in text] == []
    (wheel,) = (built / "student").glob("*.whl")
    assert f'pip install "./{wheel.name}[assignments]"' in text


def test_a_bad_submission_gets_a_row_and_harms_no_other(built, tmp_path):
    name, folder = "1-distance", tmp_path / "class"
    (folder / "Zoë 17" / ".ipynb_checkpoints").mkdir(parents=True)

    def submit(file, extra="", at=-1):
        notebook = filled_in(built, name)
        notebook.cells.insert(at, new_code_cell(extra))
        notebook.metadata.kernelspec.name = "only-on-my-laptop"
        text = json.dumps(notebook, indent=1, ensure_ascii=False)
        (folder / file).write_text(text, encoding="utf-8-sig", newline="\r\n")

    submit("=1+1.ipynb")
    submit("Zoë 17/work (2).ipynb", "1 / 0", at=3)
    submit("Zoë 17/.ipynb_checkpoints/old.ipynb")
    submit("dies.ipynb", "import os; os._exit(1)", at=3)
    untidy = filled_in(built, name)
    untidy.cells[0] = new_code_cell("import os; os.chdir('..')")
    sixth = next(cell for cell in untidy.cells if "def widest_street" in cell.source)
    sixth.source = "import sys\ndef widest_street(X, y): sys.exit()"
    untidy.cells += [new_code_cell("weights = bias = 0"), new_markdown_cell("And another thing.")]
    nbformat.write(untidy, folder / "untidy.ipynb")
    (folder / "007").write_text("my answers")
    (folder / "list.ipynb").write_text("[1, 2]")
    (folder / "scan.pdf").write_bytes(b"%PDF\xff\xfe")
    shutil.copy(built / "student" / "2-hinge.ipynb", folder / "other.ipynb")
    command = [sys.executable, "-m", "assignments.tools", "grade", "1", folder]
    subprocess.run(command, cwd=ROOT, check=True)

    sheet = tmp_path / "class-marks.csv"
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    assert {file: (row["status"], row["total"]) for file, row in rows.items()} == {
        "'=1+1.ipynb": ("graded", "17"),
        "Zoë 17/work (2).ipynb": ("graded, but a cell raised ZeroDivisionError", "17"),
        "untidy.ipynb": ("graded, but a cell raised SystemExit", "12"),
        "dies.ipynb": ("crashed: the kernel died", ""),
        "'007": ("not a notebook", ""),
        "list.ipynb": ("not a notebook", ""),
        "'scan.pdf": ("not a notebook", ""),
        "other.ipynb": ("wrong assignment", ""),
    }
    assert rows["dies.ipynb"]["written answer"] == "'=My reasons, in Ελληνικά."
    assert rows["untidy.ipynb"]["written answer"].endswith("Ελληνικά.\n\nAnd another thing.")
    assert rows["untidy.ipynb"]["lost marks"] == "q6: Your code calls exit. Return a value instead."
    before, again = sheet.read_bytes(), subprocess.run(command, cwd=ROOT, capture_output=True)
    assert again.returncode == 1 and b"exists" in again.stderr and sheet.read_bytes() == before


def test_an_endless_loop_is_stopped_and_leaves_nothing_running(built, tmp_path):
    notebook, note = filled_in(built, "1-distance"), tmp_path / "pid"
    loop = f"import os\nprint(os.getpid(), file=open({str(note)!r}, 'w'))\nwhile True: pass"
    notebook.cells.insert(0, new_code_cell(loop))
    nbformat.write(notebook, tmp_path / "loop.ipynb")
    result = grade(tmp_path / "loop.ipynb", built / "graders" / "1-distance.zip", 15)
    assert result.status == "timed out after 15 seconds" and not result.marks
    kernels = [p for p in psutil.process_iter() if p.pid == int(note.read_text())]
    _, alive = psutil.wait_procs(kernels, 1)
    assert all(kernel.status() == psutil.STATUS_ZOMBIE for kernel in alive)


@pytest.mark.parametrize("text", ["=A1", "+1.ipynb", "-x.ipynb", "@x.ipynb", "\t=1", "1e5", "TRUE"])
def test_text_stays_text_in_a_spreadsheet(text):
    assert as_text(text) == f"'{text}"


def test_the_students_copy_has_the_handouts_and_no_secret(tmp_path):
    write_students_copy(tmp_path / "copy.zip")
    with ZipFile(tmp_path / "copy.zip") as copy:
        files = {name.removeprefix("svm-course/"): copy.read(name) for name in copy.namelist()}
    assert {"README.md", "book/06-dual.ipynb", "handouts/6-study.ipynb"} <= set(files)
    assert not [name for name in files if name.startswith(("assignments/", ".git/"))]
    everything = b"".join(files.values())
    for name in handouts.names():
        assert [secret for secret in secrets(name) if secret.encode() in everything] == []
