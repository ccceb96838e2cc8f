"""What can go wrong in the lab."""


class LabError(Exception):
    """The base of the lab's errors."""


class BuildError(LabError):
    """A compiler or linker refused, or is missing."""


class DoesNotFit(LabError):
    """The program, or its buffers and stack together, need more memory than the chip has."""


class Fault(LabError):
    """The code under test crashed, hung, overran a buffer or broke the calling convention."""
