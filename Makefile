PYTHON ?= python3
# The tested versions. `make install CONSTRAINTS=` takes the newest that the requirements allow.
CONSTRAINTS ?= constraints.txt
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install $(addprefix --constraint ,$(CONSTRAINTS))

.PHONY: run install test test-slow lint docs screenshots constraints bench

run: install
	$(BIN)/shortlist $(ARGS)

install: .venv/.installed

# The workers already fill the cores, and libraries' own threads would only wait for one another.
test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -m "not slow" -n auto --dist loadfile $(ARGS)

# One worker more than two cores have, because browser tests spend much of their time waiting.
test-slow: .venv/.installed-dev node_modules/.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest -m slow -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.installed-dev node_modules/.installed
	$(BIN)/ruff check --output-format concise .
	$(BIN)/ruff format --check .
	mkdir -p .mypy_path && ln -sfn .. .mypy_path/shortlist
	cd .mypy_path && ../$(BIN)/mypy --config-file ../pyproject.toml --cache-dir ../.mypy_cache
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0 ui/web
	node_modules/.bin/tsc

# The reference is read from a folder with the package's name, which a checkout need not have.
docs: .venv/.installed-dev
	mkdir -p .venv/reference/shortlist
	ln -sf $(addprefix "$(CURDIR)"/,__init__.py api charts core data) .venv/reference/shortlist
	$(BIN)/zensical build --strict --clean

screenshots: .venv/.installed-dev
	PYTHONPATH=tests/support $(BIN)/python docs/screenshots.py $(ARGS)

constraints: .venv/.installed-dev
	$(BIN)/python -m pip list --format freeze --exclude shortlist --exclude pip > constraints.txt

# ARGS names some parts. WORKLOAD is another Python file to use in place of benchmarks/workload.py.
bench: .venv/.installed-dev .venv/peers
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/bench.py $(addprefix --workload ,$(WORKLOAD)) $(ARGS)

# Apart, and without their own requirements, which would change Shortlist's.
.venv/peers: .venv/.installed
	$(BIN)/python -m pip install --no-deps --upgrade --target $@ \
		cleanlab==2.9.0 mapie==1.6.0 termcolor torchcp==1.2.1
	touch $@

.venv/.installed: requirements.txt pyproject.toml $(CONSTRAINTS)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Shortlist needs Python 3.11 or newer: run make PYTHON=python3.12, or use uv (see the README).")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(INSTALL) --requirement requirements-dev.txt
	touch $@

node_modules/.installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
