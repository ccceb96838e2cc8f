"""A read-only view of a fleet over HTTP: a page for people, and /metrics for Prometheus."""

from .server import PageServer

__all__ = ["PageServer"]
