PYTHON ?= python3
BIN := .venv/bin
SYNC := .uv/bin/uv sync --quiet --frozen --inexact --compile-bytecode --no-python-downloads --python $(PYTHON)

.PHONY: all install paper test test-slurm lint bench reference

all: install
	@$(BIN)/stochflow run config/config.yaml
	@echo "The reports are linked from results/index.html"

install: .venv/installed

paper: install
	@$(BIN)/stochflow run config/paper.yaml -- $(addprefix results/paper/exhibits/,$(ONLY))

test: lint
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

test-slurm: install
	tests/slurm/with_cluster.sh $(BIN)/pytest -n 2 tests/slurm/on_slurm.py

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

bench: install
	$(SYNC) --group bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/python -m benchmarks $(ONLY)

reference: install
	$(BIN)/stochflow reference > config/README.md
	$(BIN)/stochflow reference --schema > config/schema.json

.venv/installed: pyproject.toml uv.lock .uv/bin/uv
	$(SYNC)
	@touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet "uv>=0.14,<0.15"
