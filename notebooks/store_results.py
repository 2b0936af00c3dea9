"""`make notebook-results`: run each notebook, and keep its results in it for readers."""

import sys
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from PIL import Image

WIDGET = "application/vnd.jupyter.widget-view+json"


def with_fewer_colours(png: str) -> str:
    """A third of the size, which git keeps for ever."""
    picture, smaller = Image.open(BytesIO(b64decode(png))).convert("RGB"), BytesIO()
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(smaller, "png", optimize=True)
    return b64encode(smaller.getvalue()).decode()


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
            for output in cell.outputs:
                if png := output.get("data", {}).get("image/png"):
                    output.data["image/png"] = with_fewer_colours(png)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
