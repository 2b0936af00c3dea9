# Each target sets up what it needs in .venv. The README has the plain commands, for Windows.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: test check

test: .venv/has-dev
	$(BIN)/pytest -q -n auto --dist loadfile

check: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
