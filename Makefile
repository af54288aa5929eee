PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-slow lint benchmark benchmark-all pictures notebooks

demo: .venv/installed
	$(BIN)/murmel demo

test: .venv/installed-dev
	$(PYTEST) -m "not slow and not browser"

test-slow: .venv/installed-dev
	$(PYTEST) -m "slow or browser"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# To run only some rows of the table: make benchmark ROWS="lone journeys"
benchmark: .venv/installed-benchmark
	-$(BIN)/python -m benchmarks.speed $(ROWS)

# Each part runs even if an earlier one misses a target.
benchmark-all: .venv/installed-dev benchmark
	-$(BIN)/python -m benchmarks.rotar_games
	-$(BIN)/python -m benchmarks.planner
	-$(BIN)/python -m benchmarks.counter
	-$(BIN)/python -m benchmarks.world_and_fly
	-$(BIN)/python -m benchmarks.setups
	-$(BIN)/python -m benchmarks.tuning
	-$(BIN)/python -m benchmarks.colors
	-$(BIN)/python -m benchmarks.calibration
	-$(BIN)/python -m benchmarks.traces
	-$(BIN)/python -m benchmarks.readings
	-$(BIN)/python -m benchmarks.studio
	-$(BIN)/python -m benchmarks.player
	-$(BIN)/python -m benchmarks.accuracy

notebooks: .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter execute --inplace notebooks/*.ipynb

pictures: .venv/installed-dev
	$(BIN)/python -m benchmarks.player --film docs/images/flight.webp
	$(BIN)/murmel stops --seed 7 --why a2 -o docs/images/why.png
	$(BIN)/murmel stops --seed 7 -o docs/images/stops.png
	$(BIN)/murmel stops --seed 7 --games 100 -o docs/images/games.png
	$(BIN)/murmel stops --seed 7 --set defaults.ramp_depth=1.1 --against murmel7 -n 3000 -o docs/images/change.png
	$(BIN)/rotar solve -o docs/images/rotar.png
	$(BIN)/python tests/test_tutorial.py
	$(BIN)/python -m benchmarks.studio --picture docs/images/studio.png

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

.venv/installed-benchmark: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	touch $@ .venv/installed
