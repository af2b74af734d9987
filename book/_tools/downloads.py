"""A Sphinx extension that puts portable notebooks, handouts and svmlib's wheel into the site."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from book._tools.portable import EQUATION, Target, portable_cells
from book._tools.wheel import ROOT, build_wheel
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

SET_UP = """\
> This notebook needs `svmlib`, which is on no package index. {get}
> Then remove the `#` from the next cell, run it once, and restart the kernel.
> Links to other chapters work when their notebooks are in the same folder."""
GET_BY_HAND = """\
Download `{wheel}` from the
> book's front page, and put it in this notebook's folder (in Colab, upload it)."""


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    site, env = Path(app.outdir), app.env
    (folder := site / "downloads").mkdir(exist_ok=True)
    wheel, targets = build_wheel(folder), _targets(env)
    _write_handouts(folder, wheel)
    with ZipFile(folder / "notebooks.zip", "w", ZIP_DEFLATED) as bundle:
        bundle.write(wheel, wheel.name)
        for page in sorted(_page(env, name) for name in env.found_docs):
            if page.endswith(".ipynb"):
                notebook = nbformat.read(
                    site.parent / "jupyter_execute" / page, 4
                )
                cells = list(portable_cells(page, notebook.cells, targets))
                notebook.cells = [
                    *_set_up(wheel, app.config.html_baseurl),
                    *cells,
                ]
                # This is the file that the page's download and launch buttons point to.
                nbformat.write(notebook, site / "_sources" / page)
                bundle.write(
                    site / "_sources" / page, page.removeprefix("book/")
                )


def _write_handouts(folder: Path, wheel: Path) -> None:
    with TemporaryDirectory() as scratch:
        # A students' copy of the course has these ready-made.
        notebooks = ROOT / "handouts"
        if (ROOT / "assignments").exists():
            handouts = import_module("assignments.tools.handouts")
            handouts.build(Path(scratch), handouts.names(), verify=False)
            notebooks = Path(scratch, "student")
        for notebook in notebooks.glob("*.ipynb"):
            with ZipFile(
                folder / f"{notebook.stem}.zip", "w", ZIP_DEFLATED
            ) as handout:
                for file in (notebook, wheel):
                    handout.write(file, file.name)


def _set_up(wheel: Path, address: str) -> list[nbformat.NotebookNode]:
    if address:
        get = "The book's site carries it."
        source = (
            f"svmlib[notebooks] @ {address.rstrip('/')}/downloads/{wheel.name}"
        )
    else:
        get, source = (
            GET_BY_HAND.format(wheel=wheel.name),
            f"./{wheel.name}[notebooks]",
        )
    install = nbformat.v4.new_code_cell(f'# %pip install "{source}"')
    return [new_markdown_cell(SET_UP.format(get=get)), install]


def _page(env: BuildEnvironment, name: str) -> str:
    return Path(env.doc2path(name, base=False)).as_posix()


def _targets(env: BuildEnvironment) -> dict[str, Target]:
    """Every label, with the number that the web edition gives it."""
    labels = env.domaindata["std"]["anonlabels"]
    targets = {
        label: Target(_page(env, name))
        for label, (name, _) in labels.items()
        if name in env.found_docs
    }
    for name, kinds in env.toc_fignumbers.items():
        page = _page(env, name)
        latex: dict[str, str] = {}
        if page.endswith(".ipynb"):
            for cell in nbformat.read(env.doc2path(name), 4).cells:
                latex |= {
                    label: body for body, label in EQUATION.findall(cell.source)
                }
        for kind, numbers in kinds.items():
            for anchor, parts in numbers.items():
                label, number = (
                    anchor.removeprefix("equation-"),
                    ".".join(map(str, parts)),
                )
                called = (
                    f"({number})"
                    if kind == "displaymath"
                    else f"{kind.title()} {number}"
                )
                targets[label] = Target(page, called, latex.get(label, ""))
    return targets


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": True}
