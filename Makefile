PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-system test-all test-wheel lint bench

demo: .venv/installed
	$(BIN)/tsuzume demo

test: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile -m "not system"

# Needs the programs in .ci/debian-packages.txt, and downloads Whisper tiny and a small text encoder.
test-system: .venv/trainable
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile -m system

test-all: test test-system

test-wheel:
	PYTHON=$(PYTHON) .ci/check-wheel

lint: .venv/trainable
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

# PyTorch is large, and only training the reader needs it.
.venv/trainable: .venv/installed
	$(BIN)/pip install -q -c constraints.txt -e ".[train]"
	touch $@
