PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
LOWEST := .venv/lowest
QUICK := tests/core tests/people tests/test_api.py tests/media/test_stills.py tests/jobs/test_batch.py

.PHONY: install demo test test-lowest lint bench samples templates pictures

install: $(INSTALLED)
	@$(BIN)/python -c 'import cv2' || { \
		echo "OpenCV cannot load. It needs libGL and GLib; on Debian or Ubuntu run:" >&2; \
		echo "    sudo apt-get install libgl1 libglib2.0-0" >&2; \
		exit 1; }

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev,cluster]'
	touch $@

demo: install
	mkdir -p out
	$(BIN)/vidstyle samples/clip.mp4 out/demo.mp4 --template samples/watercolor.png --overwrite
	@echo "The painted clip is $(CURDIR)/out/demo.mp4"

test: install
	VIDSTYLE_OFFLINE=1 $(BIN)/python -m pytest

# The lowest releases that pyproject.toml allows, on tests that reach each library.
test-lowest: install
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[cluster]' 'pytest>=8'
	VIDSTYLE_OFFLINE=1 NUMBA_CACHE_DIR="$(CURDIR)/$(LOWEST)/kernels" $(LOWEST)/bin/python -m pytest $(QUICK)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: install
	VIDSTYLE_OFFLINE=1 $(BIN)/python scripts/bench.py $(ONLY)

samples: install
	$(BIN)/python scripts/make_samples.py

pictures: install
	VIDSTYLE_OFFLINE=1 $(BIN)/python scripts/make_pictures.py

templates: install
	$(BIN)/python scripts/make_templates.py
