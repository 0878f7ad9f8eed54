PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install serve test test-slow test-newest lint up constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"hardgraph needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[all,dev]'
	@touch $@

serve: $(INSTALLED)
	$(BIN)/hardgraph serve

# The tests start hundreds of Pythons, and without bytecode each would compile the package anew.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses=auto --maxprocesses=4

test: $(INSTALLED)
	$(PYTEST) --dist=loadfile --no-loadscope-reorder -m 'not slow'

test-slow: $(INSTALLED)
	$(PYTEST) --dist=worksteal -m slow

test-newest: $(INSTALLED)
	.ci/newest-python

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

up:
	$(PYTHON) -I app/env_file.py
	docker compose up --build --detach --wait

# Pin what .venv now holds, less the label of torch's CPU build.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt
