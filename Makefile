# Development commands. Each installs what it needs first, and says so. The library itself needs none of
# this: see docs/firmware-projects.md. A folder adds its own targets in a .mk file.

VENV ?= .venv
PYTHON := $(VENV)/bin/python
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTEST := $(PYTHON) -m pytest -q -n $(JOBS) --dist worksteal
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: help setup test test-all lint bench audit docs demo-ntru clean
.PHONY: test-software test-software-all lint-software
.NOTPARALLEL:

help:
	@echo "make demo       a simulated Arduino Uno sends encrypted readings to the gateway"
	@echo "make demo-ntru  a simulated Uno encrypts one reading with NTRUEncrypt"
	@echo "make test       the tests; make test-all adds the slow ones"
	@echo "make lint       formatting, static analysis, compiler warnings and types"
	@echo "make bench      cycles, RAM and flash against their musts; TOPICS=ntru picks some"
	@echo "make audit      constant time, wiping and the kernels' heads, under many compilers and flags"
	@echo "make bench-host the host's speed beside liboqs, libntru, pqcrypto and OpenSSL"
	@echo "make fuzz       fuzz every parser, for FUZZ_SECONDS each"
	@echo "make self-test  refresh the simulated cycles in the self-test sketch"
	@echo "make docs       run the benchmark and rewrite its tables in docs/"
	@echo "make report     the same, then the papers' studies and the charts"

setup:
	@tools/need.sh $(VENV) $(sort $(basename $(notdir $(wildcard requirements/*))))

need-%:
	@tools/need.sh $(VENV) base $*

# These three have no recipe of their own, so that `make -k` runs every part that a .mk file adds.
test: test-software
test-all: test-software-all
lint: lint-software

test-software: setup # a test that hangs fails after ten minutes
	$(PYTEST) -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true

test-software-all: setup
	$(PYTEST) --slow

lint-software: setup
	$(PYTHON) -m tools.lint

bench: setup
	$(PYTHON) -m lab.bench --jobs $(JOBS) --json build/bench.json $(TOPICS)

audit: setup
	$(PYTEST) --slow tests/audit tests/schemes/test_secrets.py tests/schemes/test_planted_faults.py

docs: bench
	$(PYTHON) -m lab.tables build/bench.json

demo-ntru: need-python
	$(PYTHON) -m lab.demo_ntru

clean:
	rm -rf build

include $(wildcard */*.mk)
