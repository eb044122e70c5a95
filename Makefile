PYTHON ?= python3
BIN := .venv/bin
# Many tests start a process, which would otherwise compile all of the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo docs test gpu lowest lint stubs coverage

demo: .venv/.installed
	$(BIN)/python examples/train_digits.py

docs: .venv/.installed
	$(BIN)/python tools/manual/build.py

test: lint docs lowest
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --simulate-gpu

# The tests run even if a benchmark fails.
gpu: .venv/.installed
	$(BIN)/python benchmarks/gpu.py $(OPTIONS); status=$$?; \
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 -m gpu && exit $$status

lowest: .venv/.installed
	OMP_NUM_THREADS=1 $(BIN)/python tools/lowest.py

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/lint-imports tools/circles.toml

stubs: .venv/.installed
	$(BIN)/python tools/write_stubs.py

coverage: .venv/.installed
	$(BIN)/python tools/coverage.py

.venv/.installed: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@
