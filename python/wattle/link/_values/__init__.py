"""From a reading's bytes to named values. None is stored, so a new decoder applies to the past too."""

from .decoded import MOST_VALUES, Decoded, Value
from .decoders import Decoders
from .specs import decode, make_spec, spec_words

__all__ = ["MOST_VALUES", "Decoded", "Decoders", "Value", "decode", "make_spec", "spec_words"]
