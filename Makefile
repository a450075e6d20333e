PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test lint bench

run: install
	$(BIN)/shortlist $(ARGS)

install: .venv/.installed

test: .venv/.installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check --output-format concise .
	$(BIN)/ruff format --check .
	mkdir -p .mypy_path && ln -sfn .. .mypy_path/shortlist
	cd .mypy_path && ../$(BIN)/mypy --config-file ../pyproject.toml --cache-dir ../.mypy_cache
	$(BIN)/lint-imports

# WORKLOAD is a Python file whose make(n) gives probabilities and labels. ARGS names some parts.
bench: .venv/.installed-dev .venv/peers
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/bench.py $(WORKLOAD) $(ARGS)

# Apart, and without their own requirements, which would change Shortlist's.
.venv/peers: .venv/.installed
	$(BIN)/python -m pip install --no-deps --upgrade --target $@ \
		cleanlab==2.9.0 mapie==1.6.0 termcolor torchcp==1.2.1
	touch $@

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Shortlist needs Python 3.11 or newer: run make PYTHON=python3.12, or use uv (see the README).")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/python -m pip install --requirement requirements-dev.txt
	touch $@
