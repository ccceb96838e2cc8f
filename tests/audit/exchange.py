"""Every public call above the schemes that handles a secret, in one exchange."""

from random import Random

import lab
from families import all_families
from lab.scheme import ERR_DECRYPT, OK, family_of, sizes_from_macros
from schemes.harness import AMPLE_RAM

SUITES = [("mlkem512", "shake256"), ("ees443ep1", "hkdf_sha256"), ("sntrup653", "shake256")]
CALLS = [
    *("drbg_init", "drbg_fill", "store_provision", "link_init", "link_send", "link_check_fragment"),
    *("hpke_encap", "hpke_decap", "hpke_schedule", "hpke_seal", "hpke_open", "hpke_export"),
]
FRAME_BYTES = 96


def machine_for(build, extra_roots=(), extra_sources=()):
    roots = [f"wattle_{name}" for name in CALLS] + ["wattle_ram_read", "ram_store_write", *extra_roots]
    for set_name, kdf in SUITES:
        roots += [f"wattle_hpke_{name}" for name in (f"{set_name}_sender", f"{set_name}_recipient", kdf)]
    return lab.machine(
        build.target,
        roots,
        flags=build.flags,
        extra_sources=["tests/audit/ram_store.c", *extra_sources],
        ram=AMPLE_RAM if lab.TARGETS[build.target].simulated else None,
        compiler=build.compiler,
    )


class Exchange:
    """Runs on creation. `steps` gets each call's name and result, and on a chip what it left behind."""

    def __init__(self, machine, suite, seed, **options):
        self.m, self.options, self.steps = machine, options, []
        self.set, self.kdf = suite[0], f"wattle_hpke_{suite[1]}"
        self.family = next(each for each in all_families() if each.name == family_of(self.set))
        self.keys = self.family.good_case(self.set, "encrypt")
        random = Random(seed)
        self.secrets = {name: random.randbytes(32) for name in ("seed", "psk", "device seed", "reading")}
        sizes = sizes_from_macros(machine, [self.set])[self.set]
        with machine.scope():
            self.work = machine.buffer(max(sizes.encrypt, sizes.decrypt) + 1024)
            self.hpke()
            self.link()

    def secret(self, name):
        return self.m.buffer(self.secrets[name], secret=True)

    def keep(self, whose, buffer, struct, *members):
        """Add members of a struct, as they are now, to the secrets."""
        for member in members:
            at, size = self.m.constants(f"offsetof({struct}, {member})", f"sizeof((({struct} *)0)->{member})")
            self.secrets[f"{whose} {member}"] = (buffer + at).read(size)

    def run(self, function, *arguments):
        result = self.m.call(function, *arguments, **self.options)
        return result, self.m.dead_stack() + self.work.read() if self.m.target.simulated else b""

    def call(self, name, *arguments, gives=OK):
        result, left = self.run(f"wattle_{name}", *arguments)
        assert gives is None or result.value == gives, name
        self.steps.append((name, result, left))

    def hpke(self):
        m, work = self.m, (self.work, len(self.work))
        sizes = m.constants("sizeof(wattle_drbg)", "sizeof(wattle_hpke)", "sizeof(wattle_hpke_exporter)")
        drbg, sender, exporter = map(m.buffer, sizes)
        recipient, drawn, exported, opened, sealed = map(m.buffer, (len(sender), 32, 32, 32, 48))
        self.call("drbg_init", drbg, self.secret("seed"), gives=None)
        self.call("drbg_fill", drbg, drawn, 32)

        enc, key, rng = m.sink(), m.source(self.keys.public_key), m.struct("wattle_drbg_fill", drbg)
        inputs = m.struct(b"info", 4, self.secret("psk"), 32, b"id", 2)
        self.call("hpke_encap", f"wattle_hpke_{self.set}_sender", sender, enc, key, rng, *work)
        self.keep("shared", sender, "wattle_hpke", "key")
        self.call("hpke_schedule", self.kdf, sender, exporter, inputs, *work)
        self.call("hpke_seal", sender, sealed, 48, self.secret("reading"), 32, b"aad", 3)
        self.call("hpke_export", self.kdf, exporter, exported, 32, b"context", 7, *work)

        private_key = m.buffer(self.keys.private_key)
        for start, stop in self.family.secret_spans(self.set, self.keys.private_key):
            m.mark_secret(private_key.address + start, stop - start)
            self.secrets[f"private key from byte {start}"] = self.keys.private_key[start:stop]
        kem, ciphertext = f"wattle_hpke_{self.set}_recipient", sealed.read()
        self.call("hpke_decap", kem, recipient, enc.data, len(enc.data), private_key, len(private_key), *work)
        self.call("hpke_schedule", self.kdf, recipient, None, inputs, *work)
        self.call("hpke_open", recipient, opened, 32, ciphertext, 48, b"bad", 3, gives=ERR_DECRYPT)
        self.call("hpke_open", recipient, opened, 32, ciphertext, 48, b"aad", 3)
        assert opened.read() == self.secrets["reading"]
        self.keep("scheduled", sender, "wattle_hpke", "key", "nonce")
        self.keep("exporter's", exporter, "wattle_hpke_exporter", "secret")
        self.secrets.update(exported=exported.read(), drawn=drawn.read(), generator=drbg.read())

    def link(self):
        m, frames = self.m, []
        store_bytes, link_bytes = m.constants("WATTLE_STORE_BYTES(3)", "sizeof(wattle_link)")
        store = "wattle_ram_read", "ram_store_write", m.buffer(b"\xff" * store_bytes), store_bytes
        key = self.keys.public_key
        gateway = m.struct(f"wattle_hpke_{self.set}_sender", self.kdf, "wattle_ram_read", key, len(key))
        radio = m.callback(lambda _, data, size: frames.append(m.read(data, size)) if size else None)
        config = m.struct(gateway, *store, radio, None, FRAME_BYTES, lab.u16(0), None, None)
        link = m.buffer(link_bytes)
        self.call(
            "store_provision", m.struct(*store), lab.u32(7), self.secret("psk"), self.secret("device seed")
        )
        self.call("link_init", link, config, gives=None)
        for _ in range(2):  # with a new session, and within it
            self.call("link_send", link, self.secret("reading"), 32, self.work, len(self.work))
        self.call("link_check_fragment", self.secret("psk"), frames[0], len(frames[0]))
        self.keep("link's", link, "wattle_link", "hpke.key", "hpke.nonce", "coins")
