# Development commands. Each installs what it needs first, and says so. The library itself needs none of
# this: see docs/how-to/firmware-projects.md.

VENV ?= .venv
PYTHON := $(VENV)/bin/python
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 600
PYTHONS ?= 3.10 3.15
PYTEST_OPTIONS := -q -n $(JOBS) --dist worksteal
PYTEST := $(PYTHON) -m pytest $(PYTEST_OPTIONS)
# A test that hangs fails after ten minutes.
NO_HANGING := -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true
export PATH := $(abspath $(VENV))/bin:$(PATH)
# Container images often set this. Each of the many Pythons that the tests start would then compile anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help setup demo demo-ntru test test-all lint bench report audit fuzz bench-host report-host self-test clean
.PHONY: reference demo-microbit test-wide test-pythons lint-software wheels prove prove-quick
.NOTPARALLEL:

help:
	@echo "make demo         a simulated Uno is provisioned, sends readings, renews its keys and takes a command"
	@echo "                  with HTTP=8080 it stays running, and shows the gateway's page on that port"
	@echo "make demo-ntru    a simulated Uno encrypts one reading with NTRUEncrypt"
	@echo "make demo-microbit a blank micro:bit under QEMU joins, loses power, and carries on"
	@echo "make test         the quick tests, in about five minutes"
	@echo "make test-wide    the same checks on more sets, targets and flags, and every way to install"
	@echo "make test-all     the quick, the wide and the slow tests"
	@echo "make test-pythons the Python package on the oldest and the newest Python; needs micromamba"
	@echo "make wheels       the Python package for Windows, macOS and Linux, into dist/"
	@echo "make lint         formatting, static analysis, compiler warnings and types"
	@echo "make bench        cycles, RAM and flash against their musts; TOPICS=ntru picks some"
	@echo "make report       the benchmark and the papers' studies, written into the manual with charts"
	@echo "make reference    the comments of the public headers and modules, written into the manual"
	@echo "make audit        constant time, wiping and the kernels' heads, under many compilers and flags"
	@echo "make prove        the proofs, and that each finds a planted fault, in about 25 minutes"
	@echo "make prove-quick  the part of them that CI runs"
	@echo "make fuzz         fuzz every parser with fresh randomness, for FUZZ_SECONDS each"
	@echo "make bench-host   the host's speed beside other libraries; SETS=mlkem768 picks some"
	@echo "make report-host  the same for every set, written into docs/how-it-works/host.md"
	@echo "make self-test    refresh the simulated cycles in the self-test sketch"

# Each name is a pair of lists in requirements/. `setup` has all that CI needs, but the provers.
setup:
	@tools/need.sh $(VENV) base python arduino tests rtl lint

need-%:
	@tools/need.sh $(VENV) base python $*

demo: need-arduino
	$(PYTHON) -m lab.demo $(if $(HTTP),--http $(HTTP))

demo-ntru: need-python
	$(PYTHON) -m lab.demo_ntru

demo-microbit: need-tests
	$(PYTHON) -m lab.demo_microbit

# tests/tiers.py says which test is in which tier.
test test-wide test-all: need-arduino need-tests need-rtl

test:
	$(PYTEST) $(NO_HANGING) tests rtl/bench

test-wide:
	$(PYTEST) $(NO_HANGING) -m wide tests rtl/bench

test-all:
	$(PYTEST) --slow tests rtl/bench

# A browser, Prometheus and systemd, for the gateway.
test-all: need-service

# tests/hosts runs the wheels under qemu and wine.
test-all: need-wheels need-hosts build/python-windows/python.exe

# tests/schemes runs known answers on the ESP8266's processor and on an RP2040.
test-all: need-emulators build/npm/node_modules/rp2040js

build/npm/node_modules/rp2040js:
	@command -v npm >/dev/null || tools/need.sh $(VENV) npm
	@echo "Installing rp2040js in build/npm, with npm"
	@npm install --silent --ignore-scripts --prefix build/npm rp2040js@1.4.3

# From 3.12 on, pip asks Windows a question that crashes wine 8.
build/python-windows/python.exe:
	@echo "Installing Python for Windows from conda-forge in $(@D), with micromamba"
	@micromamba create --quiet --yes --prefix $(abspath $(@D)) --platform win-64 --channel conda-forge python=3.11

wheels:
	@tools/need.sh $(VENV) wheels
	$(PYTHON) -m tools.wheels

# The tests of python/wattle. Those left out spend their time on C.
PYTHON_TESTS := tests/package tests/gateway tests/link tests/fuzz/test_frames.py \
	tests/fuzz/test_python_parsers.py rtl/bench/test_driver.py \
	$(addprefix --ignore-glob=tests/link/test_,arduino* hpke_c.py sender.py store.py)

test-pythons: $(addprefix test-python-,$(PYTHONS))

test-python-%:
	@tools/need.sh --python $* build/python-$* base python tests
	PYTHONWARNINGS=error build/python-$*/bin/python -m pytest -W error \
		$(PYTEST_OPTIONS) $(NO_HANGING) $(PYTHON_TESTS)

# It has no recipe of its own, so that `make -k` runs the FPGA core's part too.
lint: lint-software

lint-software: setup
	$(PYTHON) -m tools.lint

bench: setup
	$(PYTHON) -m lab.bench --jobs $(JOBS) --json build/bench.json $(TOPICS)

report: override TOPICS :=
report: need-report bench
	$(PYTHON) -m lab.report build/bench.json

reference: need-tests
	$(PYTHON) -m tools.reference

audit: setup
	$(PYTEST) --slow tests/audit tests/schemes/test_secrets.py tests/schemes/test_planted_faults.py

prove: need-prove need-tests
	$(PYTEST) --slow proofs tests/node/test_model_check.py

# The tests already run spin's quick part.
prove-quick: need-prove need-tests
	$(PYTEST) $(NO_HANGING) proofs

fuzz: setup
	WATTLE_FUZZ_SECONDS=$(FUZZ_SECONDS) $(PYTHON) -m pytest --slow tests/fuzz

bench-host: need-peers
	$(PYTHON) -m lab.host --json build/bench-host.json $(or $(SETS),--portable)

report-host: override SETS :=
report-host: bench-host
	$(PYTHON) -m lab.host.page build/bench-host.json

self-test: need-arduino
	$(PYTHON) -m lab.self_test

clean:
	rm -rf build

include rtl/rtl.mk
