"""The print edition: whole, numbered as on the web, and inside its margins."""

import re
import subprocess
import sys

import nbformat
import pytest
from built.edition import NOTEBOOKS, ROOT
from pypdf import PdfReader

LATEX = ROOT / "_build" / "print" / "_build" / "latex"


@pytest.fixture(scope="module")
def pages():
    return PdfReader(ROOT / "_build" / "book.pdf").pages


@pytest.fixture(scope="module")
def text(pages):
    return "".join("".join(page.extract_text() for page in pages).split())


def test_tex_lost_nothing_and_nothing_runs_into_the_margin():
    log = (LATEX / "book.log").read_text(errors="replace")
    assert "Output written" in log
    assert not re.findall(
        r"Overfull \\hbox.*|Missing character.*|.*undefined.*|Float too large", log
    )


def test_every_theorem_exercise_solution_and_picture_is_there(pages, text):
    pictures = 0
    for chapter, name in enumerate(NOTEBOOKS, start=1):
        notebook, prefix = nbformat.read(ROOT / name, 4), "A" if "refresher" in name else chapter
        source = "\n".join(cell.source for cell in notebook.cells)
        for marker, called in {
            "{prf:theorem}": "Theorem{}(",
            "{prf:definition}": "Definition{}(",
            "{exercise}": "SolutiontoExercise{}(",
            "\n$$ (": "({})",
        }.items():
            for n in range(1, source.count(marker) + 1):
                assert called.format(f"{prefix}.{n}") in text
        outputs = [str(cell.get("outputs")) for cell in notebook.cells]
        pictures += sum("<Figure" in output or "<Live figure" in output for output in outputs)
    assert sum(len(page.images) for page in pages) == pictures


def test_vectors_are_bold(text, pages):
    assert "𝜶" in text and "𝝃" in text
    fonts = set()

    def note_font(letters, matrix, place, font, size):
        if letters.strip() == "w" and "Mono" not in font["/BaseFont"]:
            fonts.add(font["/BaseFont"])

    for page in pages[8:14]:  # in chapter 1
        page.extract_text(visitor_text=note_font)
    assert fonts and all("Bold" in font for font in fonts)


def test_without_tex_it_says_what_to_install(tmp_path):
    command = [sys.executable, "-m", "book._tools.pdf"]
    run = subprocess.run(command, cwd=ROOT, env={"PATH": tmp_path}, capture_output=True, text=True)
    assert run.returncode == 1 and "xelatex" in run.stderr and "texlive-xetex" in run.stderr
