PYTHON ?= python3
BIN := .venv/bin
REAL_BIN := .venv-real/bin
NODE_MODULES := tests/real/servers/node_modules

.PHONY: demo test test-real lint reference

demo: .venv/installed
	$(BIN)/leakrate demo

test: .venv/installed-test
	$(BIN)/pytest -q -n 2

test-real: .venv-real/installed .venv-frameworks/installed $(NODE_MODULES)/installed
	$(REAL_BIN)/pytest -q tests/real

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/installed
	$(BIN)/python docs/generate_reference.py

.venv/bin/pip .venv-real/bin/pip .venv-frameworks/bin/pip: %/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "leakrate needs Python 3.11 or newer, and '$(PYTHON)' is older or missing." >&2; \
	  echo "Name a newer one, as in: make $(or $(MAKECMDGOALS),demo) PYTHON=python3.12" >&2; \
	  exit 2; }
	$(PYTHON) -m venv $*

.venv/installed: pyproject.toml | .venv/bin/pip
	$(BIN)/pip install -q -e .
	@touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install -q -e '.[$*]'
	@touch $@

.venv-real/installed: pyproject.toml examples/requirements.txt tests/real/requirements.txt | .venv-real/bin/pip
	$(REAL_BIN)/pip install -q -e '.[browser]' -r examples/requirements.txt -r tests/real/requirements.txt
	@touch $@

# pip takes minutes to resolve these.
.venv-frameworks/installed: tests/real/frameworks.txt | .venv-frameworks/bin/pip
	.venv-frameworks/bin/pip install -q uv
	.venv-frameworks/bin/uv pip install -q -p .venv-frameworks/bin/python -r $<
	@touch $@

$(NODE_MODULES)/installed: tests/real/servers/package.json
	@command -v npm >/dev/null || { echo "make test-real needs Node.js and npm. Install them." >&2; exit 2; }
	cd $(<D) && npm install --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@
