"""Print pip constraints that hold each dependency at the lowest version in pyproject.toml."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["cluster"]:
    if not (bound := re.match(r"([\w.-]+)>=([\d.]+)", requirement)):
        raise SystemExit(f"{requirement!r} must begin with a lower bound, like name>=1.2")
    print(f"{bound[1]}=={bound[2]}")
