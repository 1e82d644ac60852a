PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run setup test lint bench

run: setup
	$(BIN)/voirdire serve $(ARGS)

setup: $(INSTALLED)

$(INSTALLED): requirements.txt constraints.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@

test: setup
	$(BIN)/pytest $(ARGS)

# mypy wants the package's folder to bear the package's name, hence the link.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typing && ln -sfn ../.. .venv/typing/voirdire
	cd .venv/typing && ../bin/mypy --config-file ../../pyproject.toml --package voirdire
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m voirdire.benchmarks $(ARGS)
