PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint install

run: install
	$(BIN)/usagelab serve $(if $(PORT),--port $(PORT))

test: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	USAGELAB_HOME=$$(mktemp -d) $(BIN)/python manage.py makemigrations --check --dry-run

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "usagelab needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt
	$(BIN)/python -m pip install --no-deps --editable .
	touch $@
