PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
TORCH := torch==2.13.0
CORPUS ?= ../shared/corpus
LINKS := .mypy_cache/packages

.PHONY: demo test test-quick lint setup widgets pins install-check classifiers weights bench bench-choices bench-features bench-read bench-lists bench-items bench-triples bench-refresh

demo: setup
	$(BIN)/melva run --config data/melva.toml --engine prefect
	$(BIN)/melva status --db demo.duckdb
	$(BIN)/melva sql --db demo.duckdb "select tea, origin, price_per_100_g from data.our_teas order by price_per_100_g"
	$(BIN)/melva sql --db demo.duckdb "select sum(yield_kg_2025) as kg from data.garden_harvest where not is_total"
	$(BIN)/melva sql --db demo.duckdb "select name, type, origin, flavour from data.tea_almanac order by name"
	$(BIN)/melva sql --db demo.duckdb "select card.title, card.price, sku, availability from data.teaware card join data.kiln_lane page on link = page.url"
	$(BIN)/melva sql --db demo.duckdb "select class, date, places, fee from data.classes order by date"
	$(BIN)/melva report --config data/melva.toml --output melva-report.html

# Three keep two cores busy while tests wait for browsers. Each starts a Prefect server and a Dask cluster.
test: widgets
	$(BIN)/pytest --numprocesses 3 --dist worksteal

test-quick: setup
	$(BIN)/pytest -m "not slow" --numprocesses auto

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	@mkdir -p $(LINKS)
	@for name in flows tasks deployments; do ln -sfn ../../$$name $(LINKS)/melva_$$name; done
	$(BIN)/mypy
	PYTHONPATH=$(LINKS) $(BIN)/lint-imports

# pip compiles no editable package. Where Python writes no bytecode, every process would compile it anew.
setup: $(INSTALLED)
	@.ci/install-chromium $(BIN)/python
	@$(BIN)/python -m compileall -q melva_core melva_cli flows tasks deployments

widgets: setup
	@$(BIN)/python .ci/fetch-widgets.py

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Melva needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Resolves the ranges of pyproject.toml afresh, and installs nothing.
pins:
	$(PYTHON) .ci/pins.py constraints.txt $(TORCH) '.[dev]'

install-check:
	PYTHON=$(PYTHON) .ci/install-check

classifiers: $(INSTALLED)
	$(BIN)/python -m benchmarks.tables.fitting $(CORPUS)

weights: $(INSTALLED)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.choices.refit $(CORPUS)

# One thread, as in the product's own processes.
bench bench-lists bench-triples: export OPENBLAS_NUM_THREADS = 1
bench bench-lists bench-triples: export OMP_NUM_THREADS = 1

bench: setup
	$(BIN)/python -m benchmarks.tables.report $(CORPUS)

bench-choices: HELD_OUT = --command "$(BIN)/python -m benchmarks.choices.held_out"
bench-choices: $(INSTALLED)
	$(CORPUS)/../score open $(HELD_OUT) -- --text
	for set in subjects lists products articles; do $(CORPUS)/../score $$set $(HELD_OUT); done
	$(BIN)/python -m benchmarks.choices.confidence $(CORPUS)

bench-features: setup
	$(BIN)/python -m benchmarks.features.report

bench-read: $(INSTALLED)
	$(BIN)/python -m benchmarks.reading $(CORPUS)

bench-lists: $(INSTALLED)
	$(BIN)/python -m benchmarks.lists.report $(CORPUS)

bench-items: $(INSTALLED)
	$(BIN)/python -m benchmarks.items.articles $(CORPUS)
	$(BIN)/python -m benchmarks.items.products $(CORPUS)

bench-triples: setup
	$(BIN)/python -m benchmarks.triples.report $(CORPUS)

bench-refresh: widgets
	$(BIN)/python -m benchmarks.refresh.small_job
	$(BIN)/python -m benchmarks.refresh.one_change
	$(BIN)/python -m benchmarks.refresh.many_sites
	$(BIN)/python -m benchmarks.refresh.large_view
	$(BIN)/python -m benchmarks.refresh.write_lock
	$(BIN)/python -m benchmarks.refresh.chain
	$(BIN)/python -m benchmarks.refresh.feed
	$(BIN)/python -m benchmarks.refresh.requests
	$(BIN)/python -m benchmarks.sources.json_size
	$(BIN)/python -m benchmarks.refresh.scale
