PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark pictures notebooks

demo: .venv/installed
	$(BIN)/murmel demo

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Each part runs even if an earlier one misses a target.
benchmark: .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	-$(BIN)/python -m benchmarks.rotar_games
	-$(BIN)/python -m benchmarks.games
	-$(BIN)/python -m benchmarks.flights
	-$(BIN)/python -m benchmarks.counter
	-$(BIN)/python -m benchmarks.world_and_fly
	-$(BIN)/python -m benchmarks.tuning
	-$(BIN)/python -m benchmarks.calibration
	-$(BIN)/python -m benchmarks.studio
	-$(BIN)/python -m benchmarks.accuracy

notebooks: .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter execute --inplace notebooks/*.ipynb

pictures: .venv/installed-dev
	$(BIN)/murmel watch --journey --seed 7 --flight 12 \
		--resting a2 --resting a4 --resting c1 --resting c4 --resting d3 -o docs/images/flight.gif
	$(BIN)/murmel stops --seed 7 -o docs/images/stops.png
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
