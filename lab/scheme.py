"""The public operations of any parameter set, behind one shape for the tests and the benchmark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .callbacks import Sink
from .errors import Fault
from .machines import Machine
from .values import Argument, Buffer, Result

OK, ERR_SIZE, ERR_KEY, ERR_DECRYPT, ERR_RNG, ERR_IO, ERR_FLASH = range(0, -7, -1)

# A KEM's encapsulation and decapsulation go by these names too.
OPERATIONS = ("keygen", "encrypt", "stream", "decrypt")
DECRYPT_STREAM = "decrypt_stream"  # ML-KEM alone has it
SECRET_BYTES = 32
PREPARED = "_prepared"  # ends the name of a prepared set

_FAMILY_OF_PREFIX = {"ees": "ntru", "rlwe": "rlwe", "sntrup": "sntrup", "mlkem": "mlkem", "xwing": "xwing"}
_PKE_FUNCTIONS = ("keygen", "encrypt", "encrypt_stream", "decrypt")
_KEM_FUNCTIONS = ("keygen", "encaps", "encaps_stream", "decaps")


def family_of(set_name: str) -> str:
    for prefix, family in _FAMILY_OF_PREFIX.items():
        if set_name.startswith(prefix):
            return family
    raise ValueError(f"{set_name!r} is not a parameter set")


def is_kem(set_name: str) -> bool:
    return family_of(set_name) in ("sntrup", "mlkem", "xwing")


def operations_of(set_name: str) -> tuple[str, ...]:
    shared = OPERATIONS[1:] if set_name.endswith(PREPARED) else OPERATIONS
    return (*shared, DECRYPT_STREAM) if family_of(set_name) == "mlkem" else shared


def decrypts(operation: str) -> bool:
    return operation in ("decrypt", DECRYPT_STREAM)


def function_name(set_name: str, operation: str) -> str:
    if operation == DECRYPT_STREAM:
        return f"wattle_{family_of(set_name)}_decaps_stream"
    functions = _KEM_FUNCTIONS if is_kem(set_name) else _PKE_FUNCTIONS
    return f"wattle_{family_of(set_name)}_{functions[OPERATIONS.index(operation)]}"


def roots_for(sets: Sequence[str], operations: Sequence[str] | None = None) -> list[str]:
    functions = {function_name(name, each) for name in sets for each in operations or operations_of(name)}
    return sorted({*functions, *(f"wattle_{name}" for name in sets)})


def preparing_roots(set_name: str) -> list[str]:
    kinds = ("public_key", "private_key")
    return [f"wattle_{set_name}", *(f"wattle_{family_of(set_name)}_prepare_{kind}" for kind in kinds)]


class Sizes(NamedTuple):
    """The first eight are in the order of wattle_size."""

    public_key: int
    private_key: int
    ciphertext: int
    message: int
    keygen: int
    encrypt: int
    decrypt: int
    stream: int
    decrypt_stream: int = 0


def sizes_from_macros(machine: Machine, sets: Sequence[str]) -> dict[str, Sizes]:
    expressions = []
    for name in sets:
        prefix = f"WATTLE_{name.upper()}"
        verbs = ("ENCAPS", "DECAPS") if is_kem(name) else ("ENCRYPT", "DECRYPT")
        expressions += [f"{prefix}_{what}_BYTES" for what in ("PUBLIC_KEY", "PRIVATE_KEY", "CIPHERTEXT")]
        expressions += ["0" if is_kem(name) else f"{prefix}_MESSAGE_BYTES"]
        expressions += [f"{prefix}_{what}_WORK" for what in ("KEYGEN", *verbs, "STREAM")]
        expressions += [f"{prefix}_DECAPS_STREAM_WORK" if DECRYPT_STREAM in operations_of(name) else "0"]
    values, count = machine.constants(*expressions), len(Sizes._fields)
    return {name: Sizes(*values[count * i : count * (i + 1)]) for i, name in enumerate(sets)}


def prepare(machine: Machine, set_name: str, sizes: Sizes, kind: str, plain: bytes) -> tuple[int, bytes]:
    """The result of preparing a "public_key" or a "private_key" for a prepared set, and the output."""
    with machine.scope():
        out, work = machine.buffer(getattr(sizes, kind)), machine.buffer(sizes.keygen)
        function = f"wattle_{family_of(set_name)}_prepare_{kind}"
        result = machine.call(
            function, f"wattle_{set_name}", out, len(out), plain, len(plain), work, len(work)
        )
        return result.value, out.read()


@dataclass(frozen=True)
class Case:
    """Inputs and expected outputs. A case serves each operation whose inputs it has."""

    set: str
    label: str = ""
    keygen_random: bytes | None = field(default=None, repr=False)  # the flat stream of key generation
    public_key: bytes | None = field(default=None, repr=False)
    private_key: bytes | None = field(default=None, repr=False)
    random: bytes | None = field(default=None, repr=False)  # the flat stream of encryption
    message: bytes | None = field(default=None, repr=False)
    ciphertext: bytes | None = field(default=None, repr=False)
    secret: bytes | None = field(default=None, repr=False)  # a KEM's, also that of an implicit rejection
    error: int = OK  # what each of those operations returns

    def serves(self, operation: str) -> bool:
        if operation == "keygen":
            return self.keygen_random is not None
        if decrypts(operation):
            return self.private_key is not None and self.ciphertext is not None
        return self.public_key is not None and self.random is not None

    def stream_for(self, operation: str) -> bytes:
        return (self.keygen_random if operation == "keygen" else self.random) or b""


def prepared_case(machine: Machine, case: Case) -> Case:
    """The same case for the prepared form of its set. `machine` has that set's `preparing_roots`."""
    name = case.set + PREPARED
    sizes, keys = sizes_from_macros(machine, [name])[name], {}
    for kind in ("public_key", "private_key"):
        if (plain := getattr(case, kind)) is not None:
            code, keys[kind] = prepare(machine, name, sizes, kind, plain)
            if code != OK:
                raise Fault(f"preparing the {kind} of {case} returned {code}")
    return replace(case, set=name, keygen_random=None, **keys)  # type: ignore[arg-type]


class Call:
    """One operation with its buffers in place. `arguments` may be changed before `run`.

    `resize` adds to the sizes of named buffers and to the lengths that are passed for them.
    """

    def __init__(
        self,
        machine: Machine,
        sizes: Sizes,
        operation: str,
        case: Case,
        *,
        resize: Mapping[str, int] | None = None,
        odd: bool = False,
        callbacks: Mapping[str, Buffer] | None = None,
    ) -> None:
        self.machine, self.operation, self.case = machine, operation, case
        self.arguments: dict[str, Argument] = {"set": f"wattle_{case.set}"}
        self.inputs: dict[str, Buffer] = {}
        self.outputs: dict[str, Buffer] = {}
        self.callbacks = dict(callbacks or {})
        self._resize, self._odd = resize or {}, odd
        self._message_len: Buffer | None = None
        if operation == "keygen":
            self._output("public_key", sizes.public_key)
            self._output("private_key", sizes.private_key)
        elif operation == "decrypt":
            self._lay_out_decryption(sizes)
        elif operation == DECRYPT_STREAM:
            self._output("secret", SECRET_BYTES, with_length=False)
            self._source("ciphertext_source", "ciphertext")
            self._source("source", "private_key")
            self._callback("sink", machine.sink)
        else:
            self._lay_out_encryption(sizes)
        if not decrypts(operation):
            self._callback("rng", lambda: machine.rng(case.stream_for(operation)))
        self.work = machine.buffer(getattr(sizes, operation) + self._resize.get("work", 0))
        self.arguments.update(work=self.work, work_len=len(self.work))

    def _lay_out_encryption(self, sizes: Sizes) -> None:
        streamed = self.operation == "stream"
        if streamed:
            self._callback("sink", self.machine.sink)
        else:
            self._output("ciphertext", sizes.ciphertext)
        if is_kem(self.case.set):
            self._output("secret", SECRET_BYTES, with_length=False)
        else:
            self._input("message", self.case.message)
        if streamed:
            self._source("source", "public_key")
        else:
            self._input("public_key", self.case.public_key)

    def _lay_out_decryption(self, sizes: Sizes) -> None:
        if is_kem(self.case.set):
            self._output("secret", SECRET_BYTES, with_length=False)
        else:
            self._output("message", sizes.message)
            self.arguments["received"] = self._message_len = self.machine.buffer(self.machine.target.word)
        self._input("ciphertext", self.case.ciphertext)
        self._input("private_key", self.case.private_key)

    def _callback(self, role: str, make: Callable[[], Buffer]) -> None:
        if role not in self.callbacks:
            self.callbacks[role] = make()
        self.arguments[role] = self.callbacks[role]

    def _source(self, role: str, name: str) -> None:
        self._callback(role, lambda: self.machine.source(self._sized(name, getattr(self.case, name))))

    def _sized(self, name: str, data: bytes | None) -> bytes:
        size = len(data or b"") + self._resize.get(name, 0)
        return (data or b"").ljust(size, b"\0")[:size]

    def _input(self, name: str, data: bytes | None) -> None:
        self.inputs[name] = buffer = self.machine.buffer(self._sized(name, data), odd=self._odd)
        self.arguments.update({name: buffer, f"{name}_len": len(buffer)})

    def _output(self, name: str, size: int, *, with_length: bool = True) -> None:
        self.outputs[name] = buffer = self.machine.buffer(size + self._resize.get(name, 0), odd=self._odd)
        self.arguments[name] = buffer
        if with_length:
            self.arguments[f"{name}_cap"] = len(buffer)

    @property
    def buffer_bytes(self) -> int:
        """The RAM of the caller's keys, message and ciphertext."""
        return sum(map(len, (*self.inputs.values(), *self.outputs.values())))

    def run(self, **watch: bool) -> Result:
        """With the options of `Machine.call`: profile, path, interrupts and addresses."""
        name = function_name(self.case.set, self.operation)
        return self.machine.call(name, *self.arguments.values(), returns="int", **watch)

    def produced(self) -> dict[str, bytes]:
        """The outputs of a call that succeeded, by the names of Case's members."""
        found = {name: buffer.read() for name, buffer in self.outputs.items()}
        if self._message_len is not None:
            found["message"] = found["message"][: self._message_len.ints("size")[0]]
        if self.operation == "stream" and isinstance(sink := self.callbacks.get("sink"), Sink):
            found["ciphertext"] = sink.data
        return found

    def completed(self) -> Case:
        """The case with this call's outputs in it."""
        return replace(self.case, **self.produced())  # type: ignore[arg-type]
