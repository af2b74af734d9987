PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
NODE := tests/built/node_modules
# Notebooks start the first "python" on the path.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book pdf test test-browser test-pdf lab lint lint-js bench outputs clean \
	assignments grade students-copy

book: $(READY)
	@# Sphinx sees when a page changes, but not when the code that the page runs does.
	@if [ -d _build/html ] && [ -n "$$(find svmlib -type f ! -name '*.pyc' -newer _build/html/index.html)" ]; \
		then rm -rf _build/html _build/.doctrees; fi
	$(BIN)/jupyter-book build . --warningiserror --keep-going || { rm -rf _build/.doctrees; exit 1; }
	@echo "Open _build/html/index.html in a browser."

pdf: $(READY)
	$(BIN)/python -m book._tools.pdf

test: $(READY)
	$(BIN)/python -m pytest

test-browser: book $(NODE)
	$(BIN)/python -m pytest tests/built --ignore tests/built/test_pdf.py

test-pdf: pdf
	$(BIN)/python -m pytest tests/built/test_pdf.py

assignments: $(READY) | assignments/tools
	$(BIN)/python -m assignments.tools build

grade: $(READY) | assignments/tools
	$(BIN)/python -m assignments.tools grade "$$ASSIGNMENT" "$$SUBMISSIONS" $(if $(LIMIT),--seconds $(LIMIT))

students-copy: $(READY) | assignments/tools
	$(BIN)/python -m assignments.tools copy

assignments/tools:
	@echo "This is a students' copy. Its assignments are in handouts/."; exit 1

lab: $(READY)
	$(BIN)/jupyter-lab book

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lint-js: $(NODE)
	$(NODE)/.bin/eslint --config tests/built/eslint.config.js svmlib

bench: $(READY)
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)") $(ONLY)

outputs: $(READY)
	$(BIN)/python book/_tools/store_outputs.py $(or $(NOTEBOOKS),book/*.ipynb book/appendix/*.ipynb)

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

$(NODE): tests/built/package.json
	@command -v npm >/dev/null || { echo "This needs Node.js 20 or later, with npm."; exit 1; }
	npm install --prefix tests/built --no-package-lock --no-audit --no-fund
	touch $@
