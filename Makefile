# Development commands. Each installs what it needs first, and says so. The library itself needs none of
# this: see docs/firmware-projects.md.

VENV ?= .venv
PYTHON := $(VENV)/bin/python
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 600
PYTEST := $(PYTHON) -m pytest -q -n $(JOBS) --dist worksteal
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: help setup demo demo-ntru test test-all lint bench report audit fuzz bench-host report-host self-test clean
.PHONY: test-software test-software-all lint-software
.NOTPARALLEL:

help:
	@echo "make demo         a simulated Arduino Uno sends encrypted readings to the gateway"
	@echo "make demo-ntru    a simulated Uno encrypts one reading with NTRUEncrypt"
	@echo "make test         the tests; make test-all adds the slow ones"
	@echo "make lint         formatting, static analysis, compiler warnings and types"
	@echo "make bench        cycles, RAM and flash against their musts; TOPICS=ntru picks some"
	@echo "make report       the benchmark and the papers' studies, written into the manual with charts"
	@echo "make audit        constant time, wiping and the kernels' heads, under many compilers and flags"
	@echo "make fuzz         fuzz every parser with fresh randomness, for FUZZ_SECONDS each"
	@echo "make bench-host   the host's speed beside other libraries; SETS=mlkem768 picks some"
	@echo "make report-host  the same for every set, written into docs/host.md"
	@echo "make self-test    refresh the simulated cycles in the self-test sketch"

# Each name is a pair of lists in requirements/. `setup` has all that CI needs.
setup:
	@tools/need.sh $(VENV) base python arduino tests rtl lint

need-%:
	@tools/need.sh $(VENV) base python $*

demo: need-arduino
	$(PYTHON) -m lab.demo

demo-ntru: need-python
	$(PYTHON) -m lab.demo_ntru

# These three have no recipe of their own, so that `make -k` runs the FPGA core's part too.
test: test-software
test-all: test-software-all
lint: lint-software

test-software: need-arduino need-tests # a test that hangs fails after ten minutes
	$(PYTEST) -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true

test-software-all: need-arduino need-tests
	$(PYTEST) --slow

lint-software: setup
	$(PYTHON) -m tools.lint

bench: setup
	$(PYTHON) -m lab.bench --jobs $(JOBS) --json build/bench.json $(TOPICS)

report: override TOPICS :=
report: need-report bench
	$(PYTHON) -m lab.report build/bench.json

audit: setup
	$(PYTEST) --slow tests/audit tests/schemes/test_secrets.py tests/schemes/test_planted_faults.py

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
