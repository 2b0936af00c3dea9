# Each target sets up what it needs in .venv. The README has the plain commands, for Windows.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile

.PHONY: test test-bounds test-lowest test-notebooks check report docs bench calibration notebooks
.PHONY: notebook-results test-slow test-forks test-page check-page snapshot test-rest test-long

test: .venv/has-dev
	$(PYTEST)

# All the slower kinds in one run, so that they share what they compile.
test-rest: .venv/has-dev
	$(PYTEST) -m '(slow or forks or notebooks or page) and not long'

# What CI has no time for. Run it before a release.
test-long: .venv/has-dev
	$(PYTEST) -m long

test-slow: .venv/has-dev
	$(PYTEST) -m slow

test-bounds: .venv/has-dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n auto tests/rulebook/test_conformance.py tests/inputs/test_any_input.py

# Each command once, with every dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv/lowest/ready
	.venv/lowest/bin/pytest -q tests/cli/test_every_command.py

test-notebooks: .venv/has-dev
	$(BIN)/pytest -q -n auto -m notebooks tests/docs/test_notebooks.py

test-forks: .venv/has-dev
	$(BIN)/pytest -q -n auto -m forks tests/rulebook tests/release

test-page: .venv/has-dev
	$(BIN)/pytest -q -n auto -m page tests/web

check: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-page: node_modules/ready
	node_modules/.bin/tsc
	node_modules/.bin/biome ci --error-on-warnings

report: .venv/has-simlib
	$(BIN)/simlib report --effort quick

docs: .venv/has-simlib
	$(BIN)/python -m simlib.reporting.game_docs docs

snapshot: .venv/has-dev
	$(BIN)/python -m tests.release.snapshot

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

calibration: .venv/has-simlib
	$(BIN)/python -m benchmarks.calibration --chart docs/reliability.svg
	$(BIN)/python -m benchmarks.following

notebooks: .venv/has-notebooks
	$(BIN)/jupyter lab notebooks

notebook-results: .venv/has-dev
	$(BIN)/python notebooks/store_results.py notebooks/*.ipynb

node_modules/ready: package.json
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-simlib: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/lowest/ready: pyproject.toml .ci/lowest_versions.py | $(BIN)/python
	$(PYTHON) -m venv --clear $(@D)
	$(PYTHON) .ci/lowest_versions.py > $(@D)/constraints.txt
	$(@D)/bin/pip install -q --no-compile -c $(@D)/constraints.txt -e '.[cluster]' hypothesis pytest
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
