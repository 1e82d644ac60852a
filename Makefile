PYTHON ?= python3
WORKERS ?= 2
BIN := .venv/bin
# Where Python keeps the modules that it compiles on import, pip need not spend minutes on compiling them all.
COMPILE := $(if $(PYTHONDONTWRITEBYTECODE),--compile,--no-compile)
INSTALL := $(BIN)/pip install $(COMPILE) --constraint constraints.txt --editable
REQUIREMENTS := requirements.txt constraints.txt pyproject.toml

.PHONY: run install setup check test lint bench screenshots check-installs check-logs

run: install
	$(BIN)/voirdire serve $(ARGS)

# What the dashboard and the commands need.
install: .venv/.installed

# The development tools too.
setup: .venv/.installed-dev

.venv/.installed: $(REQUIREMENTS)
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/.installed-dev: $(REQUIREMENTS)
	$(PYTHON) -m venv .venv
	$(INSTALL) ".[dev]"
	touch .venv/.installed $@

# Lint, and the tests that need no model and no browser.
check: lint
	$(MAKE) test ARGS='-m "not heavy" $(ARGS)'

# One thread a worker, or the workers' models would fight for the same cores.
test: setup
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(WORKERS) $(ARGS)

# mypy wants the package's folder to bear the package's name, hence the link.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typing && ln -sfn ../.. .venv/typing/voirdire
	cd .venv/typing && ../bin/mypy --config-file ../../pyproject.toml --package voirdire
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m voirdire.benchmarks $(ARGS)

screenshots: setup
	$(BIN)/python -m voirdire.benchmarks.screenshots

# Slow: each of three new environments gets all the dependencies.
check-installs: setup
	$(BIN)/pytest tests/browser/check_installs.py $(ARGS)

# Has the real tools write the tests' logs and exports again. Inspect cannot be installed beside the pinned packages.
check-logs: setup
	$(PYTHON) -m venv .venv/log-writers
	.venv/log-writers/bin/pip install $(COMPILE) --requirement tests/fixtures/log-writers.txt
	for script in tests/fixtures/*/write_*.py; do .venv/log-writers/bin/python $$script || exit; done
	$(BIN)/pytest tests/core/formats/readers
