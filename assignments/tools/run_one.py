"""Run one submission under otter, and write its marks as JSON. `grading` starts this."""

import json
import re
import sys
from pathlib import Path

from otter.api import grade_submission


def main(notebook: str, grader: str, report: str) -> None:
    results = grade_submission(notebook, grader, quiet=True)
    notes = []
    for name, question in results.results.items():
        failed = [r for r in question.test_case_results if not r.passed and r.test_case.points]
        # Otter quotes the line of the check first. The reason is the last thing it says.
        reasons = (re.split(r"^(?=\w+: )", r.message, maxsplit=1, flags=re.M)[-1] for r in failed)
        notes += [f"{name}: {reason.removeprefix('AssertionError: ')[:200]}" for reason in reasons]
    outputs = (output for cell in results.notebook.cells for output in cell.get("outputs", []))
    errors = sorted({output.ename for output in outputs if output.output_type == "error"})
    marks = {name: question.score for name, question in results.results.items()}
    Path(report).write_text(json.dumps({"marks": marks, "errors": errors, "notes": notes}))


if __name__ == "__main__":
    main(*sys.argv[1:])
