"""Build the whole book as _build/book.pdf."""

import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib

ROOT = Path(__file__).parents[2]
WORK = ROOT / "_build" / "print"
PDF = ROOT / "_build" / "book.pdf"

INSTALL = """\
The PDF needs TeX, and {missing} could not be found.
On Debian or Ubuntu:
    sudo apt-get install --no-install-recommends texlive-xetex texlive-latex-extra \\
        texlive-fonts-recommended fonts-freefont-otf latexmk
Elsewhere, install the full TeX Live (on macOS, MacTeX)."""


def missing_parts() -> list[str]:
    programs = [
        p for p in ("xelatex", "latexmk", "kpsewhich") if not shutil.which(p)
    ]
    # One file from each of the packages above.
    files = [
        "wrapfig.sty",
        "pgfplots.sty",
        "rsfs10.tfm",
        "latinmodern-math.otf",
    ]
    return programs or [
        name
        for name in files
        if subprocess.run(["kpsewhich", name], capture_output=True).returncode
    ]


def main() -> None:
    if missing := missing_parts():
        sys.exit(INSTALL.format(missing=", ".join(missing)))
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    options = [
        "--builder",
        "latex",
        "--path-output",
        str(WORK),
        "--warningiserror",
    ]
    if subprocess.run(["jupyter-book", "build", ROOT, *options]).returncode:
        sys.exit("The book could not be converted to LaTeX.")
    latex = WORK / "_build" / "latex"
    # The theme loads this large package for macros that the book never uses.
    (latex / "bbm.sty").touch()
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    for font in fonts.glob("DejaVuSansMono*.ttf"):
        shutil.copy(font, latex)
    command = [
        "latexmk",
        "-xelatex",
        "-halt-on-error",
        "-interaction=batchmode",
        "book.tex",
    ]
    if subprocess.run(command, cwd=latex, capture_output=True).returncode:
        sys.exit(
            f"TeX failed. The reason is at the end of {latex / 'book.log'}."
        )
    shutil.copy(latex / "book.pdf", PDF)
    print(f"Wrote {PDF.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
