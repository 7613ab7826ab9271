PYTHON ?= python3
VENV ?= .venv
DEMO_VENV ?= .venv-demo
BIN := $(VENV)/bin
PLAYFIELD := $(DEMO_VENV)/bin/playfield

MINUTES ?= 3
DEMO_RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: test lint demo pictures

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python

pictures: $(VENV)/.dev
	$(BIN)/python docs/draw_pictures.py

demo: $(DEMO_VENV)/.all
	$(PLAYFIELD) train gem-defense --minutes $(MINUTES) --out $(DEMO_RUN)
	$(PLAYFIELD) eval gem-defense --agent $(DEMO_RUN) --agent random --agent scripted --episodes 200
	$(PLAYFIELD) watch gem-defense --agent $(DEMO_RUN) --seed 0 --gif $(DEMO_RUN)/playing.gif

$(VENV)/.torch $(DEMO_VENV)/.torch:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check torch==2.13.0
	touch $@

# Each stamp is named after the extra that it installs.
$(VENV)/.dev: $(VENV)/.torch
$(DEMO_VENV)/.all: $(DEMO_VENV)/.torch
$(VENV)/.dev $(DEMO_VENV)/.all: pyproject.toml
	$(@D)/bin/pip install --quiet --disable-pip-version-check --editable ".[$(subst .,,$(@F))]" torch==2.13.0
	touch $@
