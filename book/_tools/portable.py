"""Rewrite a chapter's MyST as plain Markdown, which every notebook program can show."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

EQUATION = re.compile(r"^\$\$\n((?:(?!\$\$).*\n)+)\$\$ \(([\w-]+)\)$", re.M)
DIRECTIVE = re.compile(
    r"^:::\{(?:prf:)?(?P<kind>[\w-]+)\} ?(?P<argument>.*)\n"
    r"(?P<options>(?::\w+:.*\n)*)(?P<body>(?:.*\n)*?):::$",
    re.M,
)


class Target(NamedTuple):
    """Something that can be referred to: its page, what to call it, and an equation's LaTeX."""

    page: str
    name: str = ""
    latex: str = ""


def portable_cells(
    page: str,
    cells: list[NotebookNode],
    targets: Mapping[str, Target],
) -> Iterator[NotebookNode]:
    """The cells of a page, then any equations that it quotes from other pages."""
    text, solving = _Text(page, targets), ""
    for cell in map(deepcopy, cells):
        tags, myst = cell.metadata.get("tags", []), cell.metadata.get("mystnb")
        cell.metadata = NotebookNode()
        if cell.cell_type == "markdown":
            # A solution with code spans cells, and each of them is folded by itself.
            gate = r"^:::\{solution-(?:start|end)\} ?(.*)\n(?::\w+:.*\n)*:::$"
            parts, pieces = re.split(gate, cell.source, flags=re.M), []
            for n, part in enumerate(part.strip() for part in parts):
                if n % 2:
                    solving = part and f"Solution to {targets[part].name}"
                    summary = solving
                elif part and solving:
                    pieces.append(_folded(summary, text.plain(part)))
                    summary = f"{solving}, continued"
                elif part:
                    pieces.append(text.plain(part))
            cell.source = "\n\n".join(pieces)
        elif solving or {"hide-input", "remove-input"} & set(tags):
            # Colab folds a cell that has a title. JupyterLab shows the first line of a folded one.
            title = f"{solving}: the code" if solving else "Show the code"
            cell.source = f"# @title {title}\n{cell.source}"
            hidden = {"source_hidden": True, "outputs_hidden": bool(solving)}
            cell.metadata.update(jupyter=hidden, cellView="form")
            cell.metadata.collapsed = bool(solving)
            summary = f"{solving}, continued"
        if cell.source and "remove-cell" not in tags:
            yield cell
        if myst:
            caption = (
                f"**{targets[myst.figure.name].name}.** {myst.figure.caption}"
            )
            yield new_markdown_cell(
                _anchor(myst.figure.name) + text.plain(caption)
            )
    if text.quoted:
        equations = (
            text.equation(label) for label in sorted(text.quoted, key=text.name)
        )
        heading = "## Equations quoted from other chapters"
        yield new_markdown_cell("\n\n".join([heading, *equations]))


class _Text:
    """Translates the Markdown of one page, and notes the equations that it borrows."""

    def __init__(self, page: str, targets: Mapping[str, Target]) -> None:
        self.page, self.targets = page, targets
        self.quoted: set[str] = set()

    def name(self, label: str) -> str:
        return self.targets[label].name

    def equation(self, label: str) -> str:
        _, number, latex = self.targets[label]
        return f"{_anchor(label)}\n\n$$\n{latex}\\qquad \\text{{{number}}}\n$$"

    def plain(self, text: str) -> str:
        text = re.sub(
            r"\[([^\]]*)\]\([\w./-]+\.md\)", r"\1", text
        )  # not a notebook
        text = re.sub(
            r"\]\(#([\w-]+)\)", lambda m: f"]({self._address(m[1])})", text
        )
        text = re.sub(
            r"\{(?:eq|ref|numref|prf:ref)\}`([\w-]+)`", self._reference, text
        )
        text = re.sub(
            r"^\(([\w-]+)\)=$", lambda m: _anchor(m[1]) + "\n", text, flags=re.M
        )
        text = EQUATION.sub(lambda m: self.equation(m[2]), text)
        return DIRECTIVE.sub(self._directive, text)

    def _reference(self, match: re.Match[str]) -> str:
        label, (page, name, latex) = match[1], self.targets[match[1]]
        if latex and page != self.page:
            self.quoted.add(label)
            return f"[{name}](#{label})"
        return (
            f"[{name}]({self._address(label)})"
            if page.endswith(".ipynb")
            else name
        )

    def _address(self, label: str) -> str:
        page = self.targets[label].page
        relative = posixpath.relpath(page, posixpath.dirname(self.page))
        return f"{'' if page == self.page else relative}#{label}"

    def _directive(self, match: re.Match[str]) -> str:
        kind, argument, body = (
            match[n].strip() for n in ("kind", "argument", "body")
        )
        if kind == "solution":
            return _folded(f"Solution to {self.name(argument)}", body)
        if kind == "proof":
            return f"**Proof.** {body}\n\n∎"
        title = f" ({argument})" if argument else ""
        labels = re.findall(r":label: (\S+)", match["options"])
        if not labels:  # a note, or a remark that nothing refers to
            return f"**{kind.title()}**{title}\n\n{body}"
        label = labels[0]
        statement = f"**{self.name(label) or kind.title()}**{title}\n\n{body}"
        rule = "" if kind == "exercise" else "\n\n---"
        return f"{_anchor(label)}{rule}\n\n{statement}{rule}"


def _anchor(label: str) -> str:
    return f'<a id="{label}"></a>'


def _folded(summary: str, body: str) -> str:
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"
