PYTHON ?= python3
VENV ?= .venv
DEMO_VENV ?= .venv-demo
RLLIB_VENV ?= .venv-rllib
TOOLS := .venv-tools
JAX_VENV ?= .venv-jax
BIN := $(VENV)/bin
CONDA_CREATE := micromamba create --quiet --yes --override-channels --channel conda-forge --prefix
PLAYFIELD := $(DEMO_VENV)/bin/playfield

MINUTES ?= 3
DEMO_RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)

GAMES := gem-defense squad-defense treasure-dungeon survival plague-doctor
GOLDENS := tests/contract/test_golden.py

.PHONY: test test-browser test-gymnax test-installed test-llm test-ray test-rllib test-portable soak lint verify
.PHONY: test-package lint-workflows demo site pictures tables baselines pretrained studies scoreboard speed

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto

test-browser: $(VENV)/.dev
	$(BIN)/pytest -q tests/browser/test_*.py

test-installed: $(VENV)/.dev
	$(BIN)/pytest -q tests/installed/test_new_game.py

test-package: $(VENV)/.dev
	$(BIN)/pytest -q tests/installed/test_package.py

test-llm: $(VENV)/.dev $(VENV)/.grpo
	$(BIN)/pytest -q tests/real_model/test_*.py

test-ray: $(VENV)/.dev
	tests/on_ray/isolated $(BIN)/pytest -q tests/on_ray/test_on_ray.py

# RLlib pins the oldest Gymnasium that we support, so the goldens run there too.
test-rllib: $(RLLIB_VENV)/.train
	$(RLLIB_VENV)/bin/pip install --quiet --disable-pip-version-check "ray[rllib]" hypothesis psutil pytest
	tests/on_ray/isolated $(RLLIB_VENV)/bin/pytest -q $(GOLDENS) tests/on_ray/test_rllib_example.py

# gymnax pins an older Gymnasium than the newest, so it too has a venv of its own.
test-gymnax:
	$(PYTHON) -m venv $(JAX_VENV)
	$(JAX_VENV)/bin/pip install --quiet --disable-pip-version-check --editable ".[jax]" hypothesis pytest
	$(JAX_VENV)/bin/pytest -q tests/with_gymnax/test_*.py

test-portable: $(VENV)/.dev
	NUMBA_CPU_NAME=generic $(BIN)/pytest -q -n auto $(GOLDENS)

include tests/platforms/emulators.mk

soak: $(VENV)/.dev
	for game in $(GAMES); do \
	  NUMBA_BOUNDSCHECK=1 $(BIN)/python tests/contract/support/soak.py $$game 500 1 && \
	  NUMBA_BOUNDSCHECK=1 $(BIN)/python tests/contract/support/fuzz.py $$game 1000 1 || exit; \
	done

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python

lint-workflows: $(TOOLS)/.made
	$(TOOLS)/bin/actionlint -shellcheck $(TOOLS)/bin/shellcheck
	$(TOOLS)/bin/shellcheck .ci/run tests/platforms/wine

verify: $(VENV)/.dev
	ls benchmarks/submissions/*.json | xargs -n 8 -P 2 $(BIN)/playfield verify --seed 1000

site: $(VENV)/.docs
	$(BIN)/mkdocs build

pictures: $(VENV)/.dev
	$(BIN)/python tools/manual/draw_pictures.py
	$(BIN)/python tools/manual/draw_defence_pixels.py
	$(BIN)/python tools/manual/draw_arena_pixels.py

tables: $(VENV)/.dev
	$(BIN)/python tools/manual/draw_tables.py

baselines: $(VENV)/.dev
	$(BIN)/python benchmarks/baselines.py
	$(MAKE) tables

pretrained: $(VENV)/.dev
	$(BIN)/python benchmarks/pretrain.py

studies: $(VENV)/.dev
	$(BIN)/python benchmarks/studies.py
	$(MAKE) tables

scoreboard: $(VENV)/.dev
	$(BIN)/python benchmarks/scoreboard.py
	$(MAKE) tables

speed: $(VENV)/.dev $(VENV)/.docs $(VENV)/.bench
	$(BIN)/python benchmarks/speed.py
	$(MAKE) tables

demo: $(DEMO_VENV)/.all
	$(PLAYFIELD) train gem-defense --minutes $(MINUTES) --out $(DEMO_RUN)
	$(PLAYFIELD) eval gem-defense --agent $(DEMO_RUN) --agent random --agent scripted --episodes 200
	$(PLAYFIELD) watch gem-defense --agent $(DEMO_RUN) --seed 0 --gif $(DEMO_RUN)/playing.gif

$(VENV)/.torch $(DEMO_VENV)/.torch $(RLLIB_VENV)/.torch:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check torch==2.13.0
	touch $@

$(TOOLS)/.made:
	$(CONDA_CREATE) ./$(TOOLS) actionlint shellcheck uv
	touch $@

# Each stamp is named after the extra that it installs.
$(VENV)/.dev $(VENV)/.docs $(VENV)/.bench $(VENV)/.grpo: $(VENV)/.torch
$(RLLIB_VENV)/.train: $(RLLIB_VENV)/.torch
$(DEMO_VENV)/.all: $(DEMO_VENV)/.torch
$(VENV)/.dev $(VENV)/.docs $(VENV)/.bench $(VENV)/.grpo $(DEMO_VENV)/.all $(RLLIB_VENV)/.train: pyproject.toml
	$(@D)/bin/pip install --quiet --disable-pip-version-check --editable ".[$(subst .,,$(@F))]" torch==2.13.0
	touch $@
