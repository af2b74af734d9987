"""nbval runs the notebooks. These tests see that nothing in them escapes it."""

import re
from pathlib import Path

import nbformat
import pytest
import yaml
from jupyter_book.config import get_final_config

ROOT = Path(__file__).parents[2]
PATHS = sorted(p for p in ROOT.glob("book/**/*.ipynb") if ".ipynb_checkpoints" not in p.parts)
CHAPTERS = [path for path in PATHS if path.name[0].isdigit()]

notebooks = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def test_nbval_is_strict_and_sees_every_notebook_of_the_book(pytestconfig):
    options = pytestconfig.option
    assert options.nbval and not options.nbval_lax
    (rule,) = re.findall("regex: (.*)", (ROOT / options.nbval_sanitize_with).read_text())
    assert rule == '(?s)^<figure class="svm-live">.*</figure>$'
    assert "book" in pytestconfig.getini("testpaths")
    parts = yaml.safe_load((ROOT / "_toc.yml").read_text())["parts"]
    listed = {ROOT / f"{page['file']}.ipynb" for part in parts for page in part["chapters"]}
    assert CHAPTERS and set(PATHS) <= listed


@notebooks
def test_every_cell_was_run_in_order_and_is_compared(path):
    # nbval compares nothing for a cell that has no execution count.
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        markers = cell.source + " ".join(cell.metadata.get("tags", []))
        assert not re.search("nbval|pytest_validate|raises-exception|skip-execution", markers, re.I)
        assert not re.search(r"%time|perf_counter|time\.time|timeit", cell.source)


@notebooks
def test_stored_outputs_are_text_that_any_machine_gives(path):
    for cell in cells(path, "code"):
        assert "execution" not in cell.metadata
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert all(kind.startswith("text/") for kind in output.get("data", {}))
            assert not re.search(r" at 0x|site-packages|-0\.0*[ \]]", str(output))


@notebooks
def test_every_figure_has_a_caption_and_alt_text(path):
    for cell in cells(path, "code"):
        if "<Figure" in str(cell.outputs):
            assert len(cell.outputs) == 1
            assert cell.metadata.mystnb.figure.caption and cell.metadata.mystnb.image.alt


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_six_exercises_each_with_a_folded_solution(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    exercises = re.findall(r"\{exercise\}.*\n:label: (\S+)", text)
    assert len(exercises) >= 6
    assert re.findall(r"\{solution(?:-start)?\} (\S+)\n:class: dropdown", text) == exercises


def test_each_common_question_links_to_a_place_in_a_chapter():
    questions = (ROOT / "book/appendix/questions.md").read_text(encoding="utf-8")
    targets = re.findall(r"^\[.*\?\]\(#([\w-]+)\)$", questions, re.M)
    text = "\n".join(cell.source for path in CHAPTERS for cell in cells(path, "markdown"))
    assert len(targets) == 20 and all(f"({target})=" in text for target in targets)


def test_the_documented_settings_switch_on_launch_buttons():
    settings = yaml.safe_load((ROOT / "_config.yml").read_text())
    for block in re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/publishing.md").read_text(), re.S):
        settings |= yaml.safe_load(block)
    config, _ = get_final_config(user_yaml=settings, cli_config={"latex_individualpages": False})
    theme = config["html_theme_options"]
    assert theme["launch_buttons"]["colab_url"] and theme["path_to_docs"] == "_sources"
    assert theme["repository_branch"] == "gh-pages" and config["html_baseurl"]
