"""`make notebook-results`: run each notebook, and keep its results in it for readers."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"

for path in map(Path, sys.argv[1:]):
    notebook = nbformat.read(path, 4)
    with TemporaryDirectory() as folder:
        settings = {"record_timing": False, "store_widget_state": False}
        NotebookClient(notebook, resources={"metadata": {"path": folder}}, **settings).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":  # progress and widgets mean nothing once they have stopped
            cell.outputs = [
                output
                for output in cell.outputs
                if output.get("name") != "stderr" and WIDGET not in output.get("data", {})
            ]
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
