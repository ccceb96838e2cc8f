"""From a reading's bytes to named values. None is stored, so a new decoder applies to the past too."""

from .decoded import Decoded, Value
from .decoders import Decoders
from .specs import decode, make_spec, spec_words

__all__ = ["Decoded", "Decoders", "Value", "decode", "make_spec", "spec_words"]
