# Each target sets up what it needs in .venv.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
FAST_BIN := $(subst .venv,.venv-fast,$(BIN))
FILE ?= input/tanks.json
# Tests start thousands of processes. Without the bytecode cache, each would compile gamebatch again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run serve test test-lowest test-compiled test-windows fast json-service lint lint-js benchmark benchmark-fast

run: .venv/.run-ready
	@$(BIN)/gamebatch run "$(FILE)"

serve: .venv/.web-ready
	@$(BIN)/gamebatch serve $(ARGS)

test: .venv/.dev-ready
	$(BIN)/python -m pytest -n auto

# In an environment of its own, with the lowest versions that pyproject.toml allows.
test-lowest:
	$(PYTHON) .ci/lowest.py

test-compiled:
	$(PYTHON) .ci/compiled.py

# On a Windows Python under Wine. TESTS names other tests than the core's.
test-windows:
	.ci/windows $(TESTS)

# The compiled build goes into an environment of its own, since it would hide edits to the source.
fast: export GAMEBATCH_COMPILE = 1
fast:
	$(PYTHON) -m venv .venv-fast
	$(FAST_BIN)/python -m pip install --quiet --disable-pip-version-check ".$(EXTRAS)"
	@$(FAST_BIN)/gamebatch --version
	@echo "Run it as $(FAST_BIN)/gamebatch"

# VS Code's JSON service, for the tests of completion.
json-service:
	npm install --prefix .node --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
		vscode-json-languageservice@5

lint: .venv/.dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/mypy --strict --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

# ESLint has a folder of its own, since npm removes from a folder whatever it was not just asked for.
lint-js:
	npm install --prefix .node/eslint --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
		eslint@9 @eslint/js@9 globals@16
	node .node/eslint/node_modules/eslint/bin/eslint.js gamebatch

benchmark: .venv/.dev-ready
	$(BIN)/python -m benchmarks

# The checkout goes last on the path, so that `gamebatch` is the compiled one.
benchmark-fast: EXTRAS = [dev]
benchmark-fast: export PYTHONSAFEPATH = 1
benchmark-fast: fast
	$(FAST_BIN)/python -c "import sys; sys.path.append('.'); from benchmarks.__main__ import main; sys.exit(main())" \
		small large flat playouts

.venv/pyvenv.cfg:
	@$(PYTHON) -m venv .venv

.venv/.run-ready: pyproject.toml | .venv/pyvenv.cfg
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -e . >&2
	@touch $@

.venv/.web-ready: pyproject.toml | .venv/pyvenv.cfg
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[web]" >&2
	@touch $@ .venv/.run-ready

.venv/.dev-ready: pyproject.toml | .venv/pyvenv.cfg
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[dev]" >&2
	@touch $@ .venv/.run-ready
