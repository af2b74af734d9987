"""Run notebooks and store their text outputs, which the tests then compare against.

Pictures, live figures and timestamps are left out, so that a diff shows only what changed.
"""

import os
import sys

import nbformat
from nbclient import NotebookClient

# tests/book/live_figures.cfg makes nbval read a live figure as these words.
IN_PLACE_OF_A_LIVE_FIGURE = "<p>Run this cell to see a live figure.</p>"


def store_outputs(path: str) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook, record_timing=False, coalesce_streams=True
    ).execute()
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {
                    k: v
                    for k, v in output.data.items()
                    if k.startswith("text/")
                }
                if 'class="svm-live"' in output.data.get("text/html", ""):
                    output.data["text/html"] = IN_PLACE_OF_A_LIVE_FIGURE
                output.metadata = {}
    notebook.metadata.language_info = {
        "name": "python",
        "pygments_lexer": "ipython3",
    }
    nbformat.write(notebook, path)


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    for argument in sys.argv[1:]:
        store_outputs(argument)
        print("stored", argument)
