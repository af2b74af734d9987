"""Turn each source notebook into a student's notebook and a grader."""

import shutil
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import otter.assign

from book._tools.wheel import ROOT, build_wheel

SOURCES = ROOT / "assignments"
OUTPUT = ROOT / "_build" / "assignments"


def names() -> list[str]:
    return sorted(path.stem for path in SOURCES.glob("*.ipynb"))


def build(output: Path, chosen: list[str], verify: bool) -> None:
    """Write `output`/student and `output`/graders. `verify` also grades each model solution."""
    with TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        for folder in ("student", "graders"):
            (work / folder).mkdir()
        wheel = build_wheel(work / "student")
        shutil.copytree(ROOT / "svmlib", work / "svmlib", ignore=shutil.ignore_patterns("*.pyc"))
        shutil.copy(SOURCES / "otter.yml", work)
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        (work / "requirements.txt").write_text("\n".join(project["dependencies"]))
        for name in chosen:
            source = work / f"{name}.ipynb"
            text = (SOURCES / source.name).read_text(encoding="utf-8")
            source.write_text(text.replace("svmlib.whl", wheel.name), encoding="utf-8")
            otter.assign.main(str(source), str(work / name), no_run_tests=not verify)
            shutil.move(work / name / "student" / source.name, work / "student")
            (grader,) = (work / name / "autograder").glob("*.zip")
            shutil.move(grader, work / "graders" / f"{name}.zip")
        # Only these are ours to replace, and only once everything has been built.
        for pattern in ("student/svmlib-*.whl", "graders/*.zip"):
            for old in output.glob(pattern):
                old.unlink()
        for folder in ("student", "graders"):
            shutil.copytree(work / folder, output / folder, dirs_exist_ok=True)
