"""Where the built book is, and what it should contain."""

from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
_TOC = yaml.safe_load((ROOT / "_toc.yml").read_text())
NAMES = [_TOC["root"], *(page["file"] for part in _TOC["parts"] for page in part["chapters"])]
PAGES = [f"{name}.html" for name in NAMES]
NOTEBOOKS = [f"{name}.ipynb" for name in NAMES if (ROOT / f"{name}.ipynb").exists()]
