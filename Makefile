PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
TORCH := torch==2.13.0
CORPUS ?= ../shared/corpus
LINKS := .mypy_cache/packages

.PHONY: demo test lint setup pins install-check prior bench bench-triples bench-refresh

demo: setup
	$(BIN)/melva run --config data/melva.toml
	$(BIN)/melva sql --db demo.duckdb "select data->>'Tea' as tea, data->>'Origin' as origin, \
	data->>'Price per 100 g' as price from records where price is not null order by origin, tea"
	$(BIN)/melva sql --db demo.duckdb "pivot (select subject, relation, object from triples \
	where site = 'tea-almanac' and relation != 'name') on relation using string_agg(object, ', ') order by subject"

test: setup
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	@mkdir -p $(LINKS)
	@for name in flows tasks deployments; do ln -sfn ../../$$name $(LINKS)/melva_$$name; done
	$(BIN)/mypy
	PYTHONPATH=$(LINKS) $(BIN)/lint-imports

setup: $(INSTALLED)
	@.ci/install-chromium $(BIN)/python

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

prior: $(INSTALLED)
	$(BIN)/python -m benchmarks.tables.fitting $(CORPUS)

# One thread, as in the product's own processes.
bench bench-triples: export OPENBLAS_NUM_THREADS = 1
bench bench-triples: export OMP_NUM_THREADS = 1

bench: setup
	$(BIN)/python -m benchmarks.tables.report $(CORPUS)

bench-triples: setup
	$(BIN)/python -m benchmarks.triples.report $(CORPUS)

bench-refresh: setup
	$(BIN)/python -m benchmarks.refresh.scale
