"""The benchmark. Each module here whose name has no underscore in front is a topic with `run(bench)`."""

from ._bench import Bench

__all__ = ["Bench"]
