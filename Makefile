PYTHON ?= python3
BIN := .venv/bin
PAGE := src/ranklens/report/page
SYSTEM_PACKAGES := chromium firefox-esr fonts-dejavu-core lmodern poppler-utils \
	texlive-latex-base texlive-latex-recommended

.PHONY: demo test lint tools check-install bench calibrate

demo: .venv/installed
	$(BIN)/ranklens demo --out report.html

# Many tests start the command, so the source is compiled first.
# Without the browsers or LaTeX their tests are skipped, except in CI, which installs them.
test: .venv/installed-dev $(if $(CI),tools)
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest -q -n auto

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0 $(PAGE)/script
	node_modules/.bin/prettier --check $(PAGE)/script

tools:
	dpkg -s $(SYSTEM_PACKAGES) >/dev/null 2>&1 || { apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(SYSTEM_PACKAGES); }

check-install: .venv/installed-dev
	$(BIN)/python scripts/check_install.py

bench: .venv/installed .venv-peers/installed
	$(BIN)/python benchmarks/against_peers.py .venv-peers/bin/python
	$(BIN)/python benchmarks/votes.py .venv-peers/bin/python
	$(BIN)/python benchmarks/whole_audits.py
	$(BIN)/python benchmarks/health_share.py
	$(BIN)/python benchmarks/loading.py
	$(BIN)/python benchmarks/saving.py

calibrate: .venv/installed-dev
	$(BIN)/python scripts/calibrate.py
	$(BIN)/python scripts/search_false_passes.py
	$(BIN)/python scripts/search_misses.py

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@ .venv/installed

node_modules/installed: package.json package-lock.json
	npm ci --ignore-scripts
	touch $@

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install -q -r benchmarks/peers.txt
	touch $@
