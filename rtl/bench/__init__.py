"""Tests of the core: `make test-rtl`."""
