"""The node link: constant time, and no key left in RAM. tests/node holds it to leaving none in storage."""

import functools
import struct
from random import Random

import lab
from audit.test_host_stack import COPIER, SAVED_REGISTERS, SOURCE, call_and_copy_stack
from audit.test_host_stack import QUICK as QUICK_HOSTS
from audit.test_host_stack import SLOW as SLOW_HOSTS
from audit.test_matrix import CHIP_BUILDS, HOST_BUILDS, QUICK
from families import all_families
from lab.scheme import ERR_DECRYPT, OK
from models.node import identity
from schemes.harness import AMPLE_RAM, Build, builds, differing_bytes, find_secret, hides_addresses

CALLS = [
    *("provision", "begin", "seal", "poll", "open", "renew", "announce", "join_code", "forget"),
    *(f"gateway_{name}" for name in ("open", "reply", "derive", "check_piece", "wrap", "unwrap")),
]
SUITE = ["wattle_hpke_mlkem512_sender", "wattle_hpke_shake256"]
SMALL = Build("atmega1284-small")  # which has kernels of the node's own
STORE_BYTES, FRAME_BYTES, ID = 512, 51, 7
KEYS = {"low": 0, "middle": 16, "top": 44, "renewal key": 60, "coins": 76, "root": 92}  # in a record


@functools.lru_cache(maxsize=2)
def machine_for(build):
    hosted = lab.TARGETS[build.target].kind == "hosted"
    roots = [f"wattle_node_{name}" for name in CALLS] + [*SUITE, "wattle_ram_read", "ram_store_write"]
    return lab.machine(
        build.target,
        roots + [COPIER] * hosted,
        flags=build.flags,
        extra_sources=["tests/audit/ram_store.c", *[SOURCE] * hosted],
        ram=None if hosted else AMPLE_RAM,
        compiler=build.compiler,
    )


class Life:
    """Runs on creation. `steps` gets each call's name and result, and what it left behind."""

    def __init__(self, machine, seed, **options):
        self.m, self.options, self.steps = machine, options, []
        self.random, self.secrets = Random(seed), {}
        with machine.scope():
            self.connect()
            self.live()

    def connect(self):
        m = self.m
        key = (
            next(each for each in all_families() if each.name == "mlkem")
            .good_case("mlkem512", "encrypt")
            .public_key
        )
        sizes = m.constants("sizeof(wattle_node)", "WATTLE_NODE_WORK(WATTLE_MLKEM512_STREAM_WORK)")
        self.node, self.work = (m.buffer(bytes(size)) for size in sizes)
        self.store, self.frame = m.buffer(b"\xff" * STORE_BYTES), m.buffer(FRAME_BYTES)
        self.length = m.array("size", [0])
        storage = "wattle_ram_read", "ram_store_write", None, self.store, STORE_BYTES, 0, 0
        entropy = m.callback(lambda _, out, size: m.write(out, self.new_secret("entropy", size), secret=True))
        gateway = m.struct(*SUITE, "wattle_ram_read", m.buffer(key), len(key))
        self.config = m.struct(*storage, gateway, entropy, None, None, None, FRAME_BYTES)

    def new_secret(self, name, size):
        self.secrets[f"{name} {len(self.secrets)}"] = secret = self.random.randbytes(size)
        return secret

    def secret(self, data):
        return self.m.buffer(data, secret=True)

    def stored(self):
        """The keys of each record, the newest last."""
        store = self.store.read()
        slots = [store[at : at + 128] for at in range(0, STORE_BYTES, 128) if store[at] == 0x4A]
        records = [slot[10 : 10 + slot[5]] for slot in sorted(slots, key=lambda slot: slot[6:10])]
        return [{name: record[at : at + 16] for name, at in KEYS.items()} for record in records]

    def run(self, function, *arguments):
        result = self.m.call(function, *arguments, **self.options)
        return result, self.m.dead_stack() if self.m.target.simulated else b""

    def call(self, name, *arguments, gives=OK):
        result, stack = self.run(f"wattle_node_{name}", *arguments)
        assert gives is None or result.value == gives, name
        self.steps.append((name, result, stack + self.work.read()))
        for keys in self.stored():
            self.secrets |= {f"{kind} {key.hex()}": key for kind, key in keys.items()}

    def produce(self, name, *arguments, gives=OK):
        self.call(name, self.node, self.frame, FRAME_BYTES, self.length, *arguments, gives=gives)
        return self.frame.read(self.length.ints("size")[0])

    def answer(self, root, kind, counter, number, command=b""):
        header = struct.pack(">BI7sI", kind, counter, bytes(7), number)
        frame = self.m.buffer(header + command + bytes(8))
        self.m.mark_secret(frame.address + 16, len(command))
        self.call("gateway_reply", frame, len(frame), self.secret(root))
        reply = frame.read()
        self.produce("open", reply[:-1] + bytes([reply[-1] ^ 1]), len(reply), gives=ERR_DECRYPT)
        assert self.produce("open", reply, len(reply)) == command

    def read(self, root):
        reading, opened = self.new_secret("reading", 20), self.m.buffer(20)
        frame = self.produce("seal", self.secret(reading), len(reading))
        self.call("gateway_open", opened, self.secret(root), None, frame, len(frame))
        assert opened.read() == reading
        return int.from_bytes(frame[4:8], "big")

    def announce(self, counter_of):
        """Returns the new root."""
        self.call("renew", self.node)
        piece = self.produce("announce", self.work, len(self.work))
        keys = self.stored()[-1]
        renewing = piece[0] == 0x90
        self.call(
            "gateway_check_piece", self.secret(keys["renewal key" if renewing else "root"]), piece, len(piece)
        )
        if not renewing:
            self.call("join_code", self.node, self.frame)
        self.answer(keys["root"], 0xB1, counter_of(piece), ID)
        return keys["root"]

    def live(self):
        m, root = self.m, self.new_secret("root", 16)
        given = m.buffer(identity(ID, root))
        m.mark_secret(given.address + 4, 20)
        self.call("provision", self.config, given, len(given))
        self.call("begin", self.node, self.config)
        self.read(root)
        self.call("begin", self.node, self.config)  # from kept RAM
        self.answer(root, 0xB0, self.read(root), 1, self.new_secret("command", 20))
        self.produce("poll")
        root = self.announce(lambda piece: int.from_bytes(piece[4:8], "big") - 256)
        assert find_secret(self.node.read(), self.secrets) is None
        self.read(root)
        self.call("forget", self.node)
        assert find_secret(self.node.read(), self.secrets) is None
        self.announce(lambda piece: 0)

        wrapped, out, key = m.buffer(32), m.buffer(16), self.secret(self.new_secret("key", 16))
        self.call("gateway_derive", out, self.secret(root), 2, 0, gives=None)
        self.call("gateway_wrap", wrapped, key, bytes(16), self.secret(root), 16, gives=None)
        self.call("gateway_unwrap", out, key, bytes(16), wrapped, 32)
        assert out.read() == root


@builds(HOST_BUILDS, QUICK)
def test_under_valgrind(build):
    machine = machine_for(build)
    assert not [name for name, result, _ in Life(machine, 0).steps if result.errors], machine.log()


@builds([*CHIP_BUILDS, SMALL], [*QUICK, SMALL])
def test_on_the_chips(build):
    machine = machine_for(build)
    first, second = (Life(machine, seed, path=True, addresses=hides_addresses(machine)) for seed in (0, 1))
    for (name, one, left), (_, other, _) in zip(first.steps, second.steps, strict=True):
        assert machine.divergence(one, other) is None, name
        assert one.cycles == other.cycles, name
        assert find_secret(left, first.secrets) is None, name


class HostLife(Life):
    def run(self, function, *arguments):
        return call_and_copy_stack(self.m, function, *arguments)


@builds([*QUICK_HOSTS, *SLOW_HOSTS], QUICK_HOSTS)
def test_the_hosts_stack(build):
    _, first, second = (HostLife(machine_for(build), seed) for seed in range(3))
    for (name, _, one), (_, _, other) in zip(first.steps, second.steps, strict=True):
        assert find_secret(one, first.secrets) is None, name
        assert differing_bytes(one, other) < SAVED_REGISTERS, name
