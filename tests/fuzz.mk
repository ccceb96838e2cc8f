# Fuzz keys, ciphertexts, files and the store with fresh randomness, for this long each.
FUZZ_SECONDS ?= 600

.PHONY: fuzz
fuzz: need-python
	WATTLE_FUZZ_SECONDS=$(FUZZ_SECONDS) $(PYTHON) -m pytest --slow tests/fuzz
