"""Home Assistant's MQTT discovery: each device appears there by itself, with an entity for each value."""

from .discovery import Discovery

__all__ = ["Discovery"]
