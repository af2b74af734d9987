"""The notebooks that the site offers, run as a student would: alone, on the site's own wheel."""

import os
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from built.edition import NOTEBOOKS, ROOT, SITE
from nbclient import NotebookClient

each_notebook = pytest.mark.parametrize("name", NOTEBOOKS)


def page_of(name):
    html = (SITE / name).with_suffix(".html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


def offered(name):
    link = page_of(name).select_one("a.btn-download-source-button")
    return (SITE / name).parent / link["href"]


def markdown(path):
    return "\n\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")


@pytest.fixture(scope="module")
def students_python(tmp_path_factory):
    """A new environment, set up by the very command that the notebooks give."""
    home = tmp_path_factory.mktemp("student")
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    command = nbformat.read(offered(NOTEBOOKS[0]), 4).cells[1].source
    (requirement,) = re.fullmatch(r'# %pip install "(.*)"', command).groups()
    install = [home / "bin" / "pip", "install", "--quiet", requirement, "ipykernel"]
    subprocess.run(install, cwd=SITE / "downloads", check=True)
    return home


@each_notebook
def test_it_runs_alone_in_an_empty_folder(name, students_python, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(students_python / "share" / "jupyter"))
    monkeypatch.setenv("PATH", f"{students_python / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(shutil.copy(offered(name), tmp_path), 4)
    notebook.cells.append(nbformat.v4.new_code_cell("import svmlib; print(svmlib.__file__)"))
    client = NotebookClient(notebook, timeout=120)
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = str(students_python / "bin" / "python")
    client.execute(cleanup_kc=True)
    assert notebook.cells[-1].outputs[0].text.startswith(str(students_python))


@each_notebook
def test_it_is_plain_markdown_and_its_references_work(name):
    path = offered(name)
    text = markdown(path)
    assert not re.findall(r":::|^:\w+:|\{(?:eq|ref|numref|prf:\w+)\}|^\(.*\)=|\$\$ \(", text, re.M)
    assert text.count("<details>") == text.count("</details>")
    prose = re.sub(r"\$\$.*?\$\$|\$.*?\$", "", text, flags=re.S)
    for label, file, anchor in re.findall(r"\[([^\]]*)\]\(([\w./-]*)#?([\w-]*)\)", prose):
        there = markdown(path.parent / file) if file else text
        assert not anchor or f'<a id="{anchor}">' in there
        if anchor.startswith("eq-"):
            equation = text.split(f'<a id="{anchor}">')[1].split("$$")[1]
            assert equation.strip().endswith(rf"\text{{{label}}}")


@each_notebook
def test_it_has_the_pages_numbers_and_the_sources_code(name):
    text, page = markdown(offered(name)), page_of(name)
    numbers = [
        e.get_text().strip("# ") for e in page.select("article .eqno, .admonition .caption-number")
    ]
    assert (numbers or "practice" in name) and all(number in text for number in numbers)
    code = "\n".join(cell.source for cell in nbformat.read(offered(name), 4).cells)
    for cell in nbformat.read(ROOT / name, 4).cells:
        if cell.cell_type == "code":
            assert (cell.source in code) != ("remove-cell" in cell.metadata.get("tags", []))


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if "appendix" not in name])
def test_nothing_of_a_solution_shows_until_it_is_unfolded(name):
    cells = nbformat.read(offered(name), 4).cells
    start = next(n for n, cell in enumerate(cells) if "## Exercises" in cell.source)
    code = [cell.metadata.jupyter for cell in cells[start:] if cell.cell_type == "code"]
    assert all(folds.source_hidden and folds.outputs_hidden for folds in code)
    visible = re.sub(r"<details>.*?</details>", "", markdown(offered(name)), flags=re.S)
    source = markdown(ROOT / name)
    solutions = re.findall(r":class: dropdown\n(?::::\n)?\n(.{25})", source)
    assert solutions and not [
        words for words in solutions if words in visible.split("## Exercises")[1]
    ]


def test_the_bundle_has_every_notebook_and_the_wheel():
    names = ZipFile(SITE / "downloads" / "notebooks.zip").namelist()
    (wheel,) = (SITE / "downloads").glob("*.whl")
    assert set(names) == {wheel.name, *(name.removeprefix("book/") for name in NOTEBOOKS)}
