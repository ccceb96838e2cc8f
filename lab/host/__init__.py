"""Wattle beside its peers on this machine: python -m lab.host. See docs/how-it-works/host.md."""
