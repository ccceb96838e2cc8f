# The FPGA core: see docs/reference/fpga.md.

RTL_SOURCES := rtl/src/wattle_pkg.sv $(filter-out %_pkg.sv,$(wildcard rtl/src/*.sv))
RTL_FORMAT := verible-verilog-format --column_limit=110 --inplace

.PHONY: help-rtl test-rtl lint-rtl format-rtl synth
help: help-rtl
lint: lint-rtl

help-rtl:
	@echo "make test-rtl     simulate the FPGA core; VECTORS=FILE runs the vectors of that file"
	@echo "make synth        its area and frequency; STEPS picks from area, netlist and route"

test-rtl: need-rtl need-tests
	$(PYTEST) --wide $(if $(VECTORS),rtl/bench/test_vectors.py "--rtl-vectors=$(VECTORS)",rtl/bench)

lint-rtl: need-rtl need-tests need-lint
	verilator --lint-only -Wall --top-module wattle_ntru_axis $(RTL_SOURCES)
	verible-verilog-lint --rules_config rtl/verible.rules $(RTL_SOURCES)
	$(RTL_FORMAT) --verify $(RTL_SOURCES)
	$(PYTHON) -m mypy $(wildcard rtl/*.py)

format-rtl: need-rtl
	$(RTL_FORMAT) $(RTL_SOURCES)

synth: need-rtl need-synth
	$(PYTHON) -m rtl.synth $(STEPS)
