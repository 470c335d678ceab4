PYTHON ?= python3
CORES ?= all
# The ablations come last, since they join the leaderboards' results.
STUDY_FILES := $(foreach group,mladv adrodml leaderboards ablations,$(wildcard workflow/studies/$(group)/*.yaml))
# The bone study needs a file that only its holders have.
STUDIES ?= $(filter-out adrodml_bone,$(basename $(notdir $(STUDY_FILES))))
BIN := .venv/bin
# These run Snakemake many times over, which takes as long as most other tests together.
WORKFLOW_TESTS := $(foreach name,reruns faults end_to_end,tests/runner/test_$(name).py)

.PHONY: run test test-workflow test-cluster test-lowest lint bench studies docs

run: .venv/installed
	$(BIN)/snakemake --cores $(CORES)

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(addprefix --ignore=,$(WORKFLOW_TESTS))

test-workflow: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(WORKFLOW_TESTS)

test-cluster: .venv/installed
	$(BIN)/pytest tests/cluster/test_slurm.py

# Runs the tests with each dependency at the lower bound that pyproject.toml declares.
test-lowest:
	$(PYTHON) -m venv .venv-lowest
	$(PYTHON) envs/lowest.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/python -m pip install --quiet --constraint .venv-lowest/constraints.txt --editable '.[deep,dev,bench]'
	.venv-lowest/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

bench: .venv/installed
	$(BIN)/python benchmarks/run.py $(ONLY)

# Runs every published study, or those that STUDIES names, and replaces their committed results.
studies: .venv/installed
	set -e; for study in $(STUDIES); do \
		$(BIN)/snakemake --cores $(CORES) --configfile workflow/studies/*/$$study.yaml; \
		mkdir -p results/reference/$$study; \
		cp results/$$study/scores.parquet results/$$study/measures.parquet results/reference/$$study; \
	done

# Rewrites the generated pages, from the docstrings, the config's schema and the committed results.
docs: .venv/installed
	cd docs && ../$(BIN)/python -m generate

.venv/installed: pyproject.toml envs/requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.txt --editable '.[deep,dev,bench,slurm]'
	touch $@
