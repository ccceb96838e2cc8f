"""The steps of Streamlined NTRU Prime below its public calls, for tests, benchmarks and studies."""

from collections.abc import Sequence

from .machines import Machine
from .scheme import OK
from .values import Argument, Buffer, Result

_HEADER = ["wattle/sntrup/sntrup_call.h"]
_KEYGEN_WORK = 4  # WATTLE_KEYGEN_WORK, the largest workspace


class Ring:
    """An open sntrup_call. The machine's roots must hold `roots` of the same set and of the steps used."""

    @staticmethod
    def roots(sets: Sequence[str], steps: Sequence[str]) -> list[str]:
        functions = [f"wattle_sntrup_{step}" for step in ("open", "size", "read_coded", *steps)]
        return ["wattle_ram_read", *functions, *(f"wattle_{name}" for name in sets)]

    def __init__(self, machine: Machine, set_name: str) -> None:
        size, scratch, key, body = machine.constants(
            "sizeof(sntrup_call)",
            *(f"offsetof(sntrup_call, {member})" for member in ("scratch", "set.key", "set.body")),
            include=_HEADER,
        )
        work_len = machine.call(
            "wattle_sntrup_size", f"wattle_{set_name}", _KEYGEN_WORK, returns="size"
        ).value
        self.machine = machine
        self.p = int(set_name.removeprefix("sntrup"))
        self.call, work = machine.buffer(size), machine.buffer(work_len)
        opened = machine.call(
            "wattle_sntrup_open", self.call, f"wattle_{set_name}", _KEYGEN_WORK, work, work_len
        )
        if opened.value != OK:
            raise ValueError(f"{set_name} does not open: {opened.value}")
        self.scratch = machine.decode("ptr", self.call.read()[scratch : scratch + machine.width("ptr")])[0]
        self.codes = {"key": self.call.address + key, "body": self.call.address + body}

    def run(self, step: str, *arguments: Argument, returns: str = "int", profile: bool = False) -> Result:
        return self.machine.call(
            f"wattle_sntrup_{step}", self.call, *arguments, returns=returns, profile=profile
        )

    def multiply(self, code: str, large: Argument, small: Argument, *, profile: bool = False) -> Result:
        """The product of a small polynomial and one in the code "key" or "body". `values` gives it."""
        return self.run(
            "multiply", "wattle_sntrup_read_coded", self.codes[code], large, small, profile=profile
        )

    def source(self, data: bytes) -> Buffer:
        return self.machine.struct("wattle_ram_read", self.machine.buffer(data), len(data))

    def values(self) -> list[int]:
        """The polynomial at the start of the scratch memory."""
        return self.machine.decode("u16", self.machine.read(self.scratch, 2 * self.p))
