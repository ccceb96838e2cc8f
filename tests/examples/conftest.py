from link.conftest import rig

__all__ = ["rig"]
