# Each target first sets up what it needs, in .venv. They need only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all test-lowest lint docs benchmarks

demo: .venv/.base
	$(BIN)/clfzoo compare pima

test: .venv/.dev
	$(BIN)/pytest -n auto

test-all: test .venv/.extended
	$(BIN)/mypy plugins/clfzoo-deep/src
	$(BIN)/pytest -n auto -m extended

# With the oldest release of each library that pyproject.toml allows. TESTS narrows it.
test-lowest: .venv-lowest/.made
	.venv-lowest/bin/pytest -n auto $(TESTS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m docs.write_reference --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/python -m docs.write_reference
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs build/manual
	@echo "Open build/manual/index.html"

benchmarks: .venv/.dev
	$(BIN)/pytest benchmarks

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv-lowest/.made: .venv/.dev
	$(BIN)/uv venv --quiet --clear --python 3.11 .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --resolution lowest-direct -e '.[test]'
	touch $@

.venv/.extended: .venv/.dev plugins/clfzoo-deep/pyproject.toml
	$(BIN)/pip install --quiet --editable '.[cluster]' --editable plugins/clfzoo-deep
	touch $@
