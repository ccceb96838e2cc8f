# Fuzz keys, ciphertexts, files, frames and the store with fresh randomness, for this long each.
FUZZ_SECONDS ?= 600

.PHONY: fuzz
fuzz: need-python need-package need-lab
	WATTLE_FUZZ_SECONDS=$(FUZZ_SECONDS) $(PYTHON) -m pytest --slow tests/fuzz
