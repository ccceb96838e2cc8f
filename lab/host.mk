# Wattle beside its peers on this machine. Their packages stay out of `make setup`, and CI does not run this.

.PHONY: bench-host docs-host

bench-host:
	@tools/need.sh $(VENV) base python ../lab/host/requirements
	$(PYTHON) -m lab.host --json build/bench-host.json $(if $(SETS),$(SETS),--portable)

docs-host: bench-host
	$(PYTHON) -m lab.host.page build/bench-host.json
