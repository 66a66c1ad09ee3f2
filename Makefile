PYTHON ?= python3
BIN := .venv/bin
CATALOG := platform/usagelab/locale/de/LC_MESSAGES/django

.PHONY: run test lint translations install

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

# After changing a text that annotators see. Needs GNU gettext.
translations: install
	USAGELAB_HOME=$$(mktemp -d) $(BIN)/python manage.py makemessages --locale de --no-location --no-wrap --no-obsolete --ignore build
	msgfmt --check-format --statistics $(CATALOG).po --output-file $(CATALOG).mo

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "usagelab needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt
	$(BIN)/python -m pip install --no-deps --editable .
	touch $@
