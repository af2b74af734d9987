"""A Sphinx extension that fits the book to paper, with the same numbers as on the web."""

from typing import Any

from docutils import nodes
from sphinx.addnodes import number_reference
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

APPENDIX_LETTERS = {
    "book/appendix/refresher": "A",
    "book/appendix/strong-duality": "B",
    "book/appendix/practice": "C",
}


def number_by_chapter(app: Sphinx, *_: Any) -> None:
    """With parts, the LaTeX theme would turn Theorem 6.1 into Theorem 6.2.1."""
    app.config.numfig_secnum_depth = 1


def letter_the_appendices(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """LaTeX letters its appendices. The web would have a bare "Theorem 4"."""
    for page, letter in APPENDIX_LETTERS.items():
        for numbers in env.toc_fignumbers.get(page, {}).values():
            lettered: Any = {
                name: (letter, n) for n, name in enumerate(numbers, 1)
            }
            numbers.update(lettered)
    return []


def link_exercises(app: Sphinx, tree: nodes.document, page: str) -> None:
    """sphinx-exercise labels an exercise one way, and cites it from other pages another."""
    if app.builder.name != "latex":
        return
    for node in list(tree.findall(number_reference)):
        label = node.get("refuri", "").partition("#")[2]
        if label.startswith("ex-"):
            link = rf"\hyperref[exercise:{label}]{{{node.astext()}}}"
            node.replace_self(nodes.raw("", link, format="latex"))


def unbox_proofs(app: Sphinx, tree: nodes.document, page: str) -> None:
    """On paper a proof would sit in a box with an empty title bar."""
    if app.builder.name != "latex":
        return
    for box in list(tree.findall(nodes.admonition)):
        if "proof" in box["classes"]:
            end = nodes.raw("", r"\hfill$\square$\par", format="latex")
            box.parent.replace(box, [*box.children, end])


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-before-read-docs", number_by_chapter)
    app.connect("env-get-updated", letter_the_appendices, priority=900)
    app.connect("doctree-resolved", link_exercises)
    app.connect("doctree-resolved", unbox_proofs)
    return {"parallel_read_safe": True}
