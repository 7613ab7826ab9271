# Windows' Python under Wine, and Arm's under QEMU, on x86-64 Linux.
# They need micromamba, and Debian's wine, wine64, qemu-user-static and libc6-arm64-cross.

WINDOWS := .venv-windows
ARM := .venv-arm
WINE := tests/on_ray/isolated tests/platforms/wine
QEMU := qemu-aarch64-static -L /usr/aarch64-linux-gnu

# pip would choose the dependencies of this machine, and uv chooses those of the other.
INSTALL_FOR := $(TOOLS)/bin/uv pip install --quiet --python $(PYTHON) --python-version 3.11 --python-platform

.PHONY: test-windows test-windows-short test-arm

# -P keeps the checkout off the path, as the command `pytest` does.
test-windows: $(WINDOWS)/.playfield
	$(WINE) python -P -m pytest -q @tests/platforms/portable.txt

test-windows-short: $(WINDOWS)/.playfield
	$(WINE) python -P -m pytest -q @tests/platforms/short.txt

test-arm: $(ARM)/.playfield
	NUMBA_CACHE_DIR=$(ARM)/compiled $(QEMU) $(ARM)/python/bin/python3.11 -P -m pytest -q $(GOLDENS)

$(WINDOWS)/.libraries: pyproject.toml $(TOOLS)/.made
	$(CONDA_CREATE) ./$(WINDOWS)/python --platform win-64 python=3.11
	rm -rf $(WINDOWS)/python/lib  # Windows could not tell it from Lib
	$(INSTALL_FOR) x86_64-pc-windows-msvc --target $(WINDOWS)/python/Lib/site-packages \
	  --requirements pyproject.toml --extra all --extra test torch==2.13.0 pip "setuptools>=77"
	ld -m i386pep --shared --entry 0 tests/platforms/bcryptprimitives.def -o $(WINDOWS)/python/bcryptprimitives.dll
	cp tests/platforms/wine.pth $(WINDOWS)/python/Lib/site-packages
	$(WINE) winecfg -v win10
	touch $@

$(WINDOWS)/.playfield: $(WINDOWS)/.libraries
	$(WINE) python -m pip install --quiet --no-index --no-deps --no-build-isolation --editable .
	touch $@

$(ARM)/.playfield: pyproject.toml $(TOOLS)/.made
	$(CONDA_CREATE) ./$(ARM)/python --platform linux-aarch64 python=3.11
	$(INSTALL_FOR) aarch64-manylinux_2_28 --target $(ARM)/python/lib/python3.11/site-packages \
	  --compile-bytecode --editable ".[test]"
	touch $@
