"""Run one submission under otter, and write its marks as JSON. `grading` starts this."""

import json
import sys
from pathlib import Path

import otter.run


def main(notebook: str, grader: str, report: str) -> None:
    results = otter.run.main(notebook, autograder=grader, output_dir=None, no_logo=True)
    notes = []
    for name, question in results.results.items():
        failed = [r for r in question.test_case_results if not r.passed and r.test_case.points]
        # Otter quotes the line of the check first. The reason is the last thing it says.
        notes += [f"{name}: {r.message.split(chr(10), 3)[-1][:200]}" for r in failed[:1]]
    outputs = (output for cell in results.notebook.cells for output in cell.get("outputs", []))
    errors = sorted({output.ename for output in outputs if output.output_type == "error"})
    marks = {name: question.score for name, question in results.results.items()}
    Path(report).write_text(json.dumps({"marks": marks, "errors": errors, "notes": notes}))


if __name__ == "__main__":
    main(*sys.argv[1:])
