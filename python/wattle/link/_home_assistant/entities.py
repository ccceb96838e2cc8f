"""What Home Assistant is told of one value."""

import hashlib
import re
from typing import NamedTuple

from .._values import Value

_LONGEST_STATE = 255
_LEVELS = {"number": "value", "truth": "flag", "text": "text"}

# A class gives an entity its icon, and conversions. One that does not suit the unit would be refused.
# Each rule is a class, its units, and a pattern that the value's name must have. The first to fit wins.
CLASSES = (
    ("temperature", ("°C", "°F", "K"), "temp|^t$"),
    ("temperature", ("°C", "°F"), ""),
    ("battery", ("%",), "batt"),
    ("moisture", ("%",), "moist|soil"),
    ("humidity", ("%",), "hum|^rh"),
    ("carbon_dioxide", ("ppm",), "co2"),
    ("pressure", ("Pa", "hPa", "kPa", "mbar", "bar", "psi"), ""),
    ("illuminance", ("lx",), ""),
    ("voltage", ("mV", "V"), ""),
    ("current", ("mA", "A"), ""),
    ("power", ("W", "kW"), ""),
    ("energy", ("Wh", "kWh"), ""),
    ("frequency", ("Hz", "kHz"), ""),
    ("distance", ("mm", "cm", "m", "km"), ""),
    ("weight", ("kg",), ""),
    ("speed", ("m/s", "km/h"), ""),
    ("signal_strength", ("dBm",), ""),
)

# What every device has besides its values, by the end of its topic.
DIAGNOSTICS: dict[str, dict[str, object]] = {
    "last_seen": {"platform": "sensor", "name": "Last seen", "device_class": "timestamp"},
    "undecoded": {"platform": "binary_sensor", "name": "Decoding", "device_class": "problem"},
    **{
        key: {
            "platform": "sensor",
            "name": name,
            "device_class": "signal_strength",
            "unit_of_measurement": unit,
            "state_class": "measurement",
        }
        for key, name, unit in (("rssi", "Signal strength", "dBm"), ("snr", "Signal to noise", "dB"))
    },
}


def key_of(name: str) -> str:
    """A name as a level of a topic and a part of an id. Names that differ get keys that differ."""
    key = re.sub("[^a-z0-9_]", "_", name.lower())
    return key if key == name else f"{key}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def state_of(value: Value) -> bytes:
    """To Home Assistant "None" is unknown. An empty message would erase the topic."""
    if isinstance(value, bool):
        return b"ON" if value else b"OFF"
    return (str(value)[:_LONGEST_STATE] or "None").encode()


class Entity(NamedTuple):
    name: str
    kind: str  # "number", "truth" or "text"
    unit: str

    @classmethod
    def of(cls, name: str, value: Value, unit: str) -> "Entity":
        if isinstance(value, bool):
            return cls(name, "truth", "")
        return cls(name, "text", "") if isinstance(value, str) else cls(name, "number", unit)

    @property
    def level(self) -> str:
        """The end of its topic. Each kind has its own: Home Assistant cannot make one into another."""
        return f"{_LEVELS[self.kind]}/{key_of(self.name)}"

    def component(self) -> dict[str, object]:
        words = re.sub(r"(?<=\w)[_.](?=\w)", " ", self.name)
        fields: dict[str, object] = {
            "platform": "binary_sensor" if self.kind == "truth" else "sensor",
            "name": words[0].upper() + words[1:],
        }
        if self.kind == "number":
            fits = (
                each
                for each, units, pattern in CLASSES
                if self.unit in units and re.search(pattern, self.name.lower())
            )
            device_class = next(fits, None)
            fields["state_class"] = "total" if device_class == "energy" else "measurement"
            fields["device_class"] = device_class
            fields["unit_of_measurement"] = self.unit or None
        return {name: value for name, value in fields.items() if value is not None}
