"""What a topic measures with."""

from collections.abc import Sequence

import lab
from lab.scheme import DECRYPT_STREAM

from ._operation import longest_gap, measure, operation_roots

_OPERATION = {"encaps": "encrypt", "decaps": "decrypt", "decaps_stream": DECRYPT_STREAM}


class Bench:
    """Collects figures under keys of the form subject/operation/target/metric."""

    def __init__(self, *, profile: bool = False) -> None:
        self.profile = profile
        self.figures: dict[str, float] = {}
        self.profiles: dict[str, dict[str, tuple[int, int, int]]] = {}

    def record(self, key: str, value: float) -> None:
        if key.count("/") != 3:
            raise ValueError(f"{key!r} is not subject/operation/target/metric")
        self.figures[key] = value

    def record_call(self, prefix: str, result: lab.Result) -> None:
        """A kernel's cycles or instructions, its stack, and any profile. Check its output first."""
        self.record(f"{prefix}/{lab.TARGETS[prefix.rpartition('/')[2]].unit}", result.cycles)
        self.record(f"{prefix}/stack", result.stack)
        if result.profile:
            self.profiles[prefix] = dict(result.profile)

    def scheme(
        self,
        set_name: str,
        target: str,
        operations: Sequence[str],
        *,
        arduino: bool | None = None,
        portable: bool = False,
        profile: bool = True,
    ) -> None:
        """Measure keygen, encrypt or encaps, stream, and decrypt or decaps, checking each output.

        `arduino` adds the figures at -Os -flto, and is the default on AVR. `portable` adds the cycles without
        back ends. `profile` keeps each call's profile in `profiles`, and so in the JSON.
        """
        chip = lab.TARGETS[target]
        for name in operations:
            operation, prefix = _OPERATION.get(name, name), f"{set_name}/{name}/{target}"
            runs = 3 if operation in ("encrypt", "stream") else 1  # the median hides a rare retry
            main = measure(set_name, operation, target, (), runs, profile=self.profile or profile)
            self.record_call(prefix, main.result)
            self.record(f"{prefix}/ram", main.ram)
            self.record(f"{prefix}/total_ram", main.ram + main.buffers)
            self.flash(set_name, target, [name])
            if operation in ("stream", DECRYPT_STREAM):
                self.record(f"{prefix}/gap", main.gap)
            elif target == "atmega1284":  # the slower chip; decryption has no callback at all
                gap = (
                    main.result.cycles if operation == "decrypt" else longest_gap(set_name, operation, target)
                )
                self.record(f"{prefix}/gap", gap)
            if chip.chip == "cortex-m0":
                self.record(f"{prefix}/multiplies", main.result.multiplies)
            if chip.kind == "avr" and "-Os" not in chip.flags if arduino is None else arduino:
                small = measure(set_name, operation, target, lab.ARDUINO_FLAGS, runs)
                self.record(f"{prefix}/{chip.unit}_os", small.result.cycles)
                self.record(f"{prefix}/ram_os", small.ram)
            if portable:
                plain = measure(set_name, operation, target, lab.PORTABLE_FLAGS, runs)
                self.record(f"{prefix}/{chip.unit}_portable", plain.result.cycles)

    def flash(self, set_name: str, target: str, operations: Sequence[str]) -> None:
        """The flash of several operations in one program, as "ees443ep1/encrypt+decrypt/.../flash"."""
        roots = operation_roots(set_name, [_OPERATION.get(name, name) for name in operations])
        self.record(f"{set_name}/{'+'.join(operations)}/{target}/flash", lab.flash_cost(target, roots))
