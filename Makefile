PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-system test-all test-wheel lint bench

demo: .venv/installed
	$(BIN)/tsuzume demo

test: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile -m "not system"

# Needs the programs in .ci/debian-packages.txt, and downloads Whisper tiny.
test-system: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile -m system

test-all: test test-system

test-wheel:
	PYTHON=$(PYTHON) .ci/check-wheel

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks.everything $(BENCH)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[test,lint]"
	touch $@
