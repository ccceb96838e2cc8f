"""The symmetric primitives on the chips, each beside its portable C and its small build."""

import random
from collections.abc import Callable

import lab
from lab import symmetric

from . import Bench

# subject/operation: the function whose flash counts, the checked call, and its arguments
CALLS: dict[str, tuple[str, Callable[..., lab.Result], tuple[object, ...]]] = {
    "keccak/permute": ("wattle_keccak_permute", symmetric.keccak_permute, ()),
    "sha512/compress": ("wattle_sha512_compress", symmetric.sha512_compress, ()),
    "sha256/compress": ("wattle_sha256_compress", symmetric.compress, ("sha256",)),
    "sha256/expand4": ("wattle_sha256_expand", symmetric.expand, ("sha256", 4)),
    "sha1/compress": ("wattle_sha1_compress", symmetric.compress, ("sha1",)),
    "sha1/expand4": ("wattle_sha1_expand", symmetric.expand, ("sha1", 4)),
    "hkdf/expand32_keyed": ("wattle_hkdf_expand", symmetric.hkdf_expand, (32,)),
    "chacha20/block": ("wattle_chacha20_block", symmetric.chacha20_block, ()),
    "drbg/fill32": ("wattle_drbg_fill", symmetric.drbg_fill, (32,)),
    "poly1305/block": ("wattle_poly1305_blocks", symmetric.poly1305_blocks, (1,)),
    "chacha20poly1305/seal16": ("wattle_aead_seal", symmetric.seal, (16,)),
    "chacha20poly1305/seal1024": ("wattle_aead_seal", symmetric.seal, (1024,)),
    "ascon/permute12": ("wattle_ascon_permute", symmetric.ascon_permute, (12,)),
    "siphash/mac28": ("wattle_siphash", symmetric.siphash, (28,)),
}


def seal_with_ascon(bench: Bench, target: str, draw: symmetric.Draw) -> None:
    """16 bytes without associated data, which takes two calls."""
    roots, prefix = ["wattle_ascon_start", "wattle_ascon_encrypt"], f"ascon/seal16/{target}"
    steps = symmetric.ascon_seal(lab.machine(target, roots), draw, 16)
    bench.record(f"{prefix}/cycles", sum(step.cycles for step in steps))
    bench.record(f"{prefix}/stack", max(step.stack for step in steps))
    bench.record(f"{prefix}/flash", lab.flash_cost(target, roots, beside=["wattle_wipe"]))


def run(bench: Bench) -> None:
    draw = random.Random(0).randbytes
    for target in ("atmega1284", "cortex-m0", "cortex-m4"):
        tuned = lab.machine(target, symmetric.ROOTS)
        portable = lab.machine(target, symmetric.ROOTS, flags=lab.PORTABLE_FLAGS)
        for name, (root, call, arguments) in CALLS.items():
            prefix = f"{name}/{target}"
            with tuned.scope(), portable.scope():
                bench.record_call(prefix, call(tuned, draw, *arguments, profile=bench.profile))
                bench.record(f"{prefix}/cycles_portable", call(portable, draw, *arguments).cycles)
            bench.record(f"{prefix}/flash", lab.flash_cost(target, [root], beside=["wattle_wipe"]))
    for target in ("atmega1284-small", "cortex-m0-small"):
        small = lab.machine(target, symmetric.ROOTS)
        for name, (root, call, arguments) in CALLS.items():
            with small.scope():
                bench.record_call(f"{name}/{target}", call(small, draw, *arguments, profile=bench.profile))
            bench.record(f"{name}/{target}/flash", lab.flash_cost(target, [root], beside=["wattle_wipe"]))
    for target in ("atmega328p", "cortex-m0", "cortex-m4"):
        seal_with_ascon(bench, target, draw)
