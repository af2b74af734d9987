"""A Sphinx extension that mends what the stock tools get wrong for this book."""

import os
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx


def drop_thebe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    """The book starts no remote kernel, and Thebe's scripts raise an error on every page."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}".lower()
    ]


def name_folds_by_their_text(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    """A screen reader should hear "Show the code", as others see it."""
    if "body" in context:
        label = ' aria-label="Toggle hidden content"'
        context["body"] = context["body"].replace(label, "")


def drop_icon_script(app: Sphinx, error: Exception | None) -> None:
    """The theme's 1.5 MB script only redraws icons that its font already has."""
    script = Path(app.outdir, "_static", "scripts", "fontawesome.js")
    if script.exists():
        script.write_text("")


def skip_tuple_fields(
    app: Sphinx, what: str, name: str, member: Any, skip: bool, options: Any
) -> bool | None:
    """A named tuple's fields are all documented as "Alias for field number n"."""
    return (member.__doc__ or "").startswith("Alias for field") or None


def setup(app: Sphinx) -> dict[str, bool]:
    # The notebooks' kernels inherit these: no progress line, and sharper pictures.
    os.environ["TQDM_DISABLE"] = "1"
    os.environ["PYTHONSTARTUP"] = str(Path(__file__).with_name("kernel.py"))
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("html-page-context", name_folds_by_their_text)
    app.connect("build-finished", drop_icon_script)
    app.connect("autodoc-skip-member", skip_tuple_fields)
    return {"parallel_read_safe": True}
