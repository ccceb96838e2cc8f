"""What holds for every symmetric primitive: right bytes, constant time, wiping, and its stated costs."""

import random
import re

import pytest
from sym.builds import BUILDS, CHIPS, TUNED_CHIPS, check, draws, machine

import lab
from lab import symmetric

# One call of each kind.
CALLS = [
    (symmetric.compress, "sha1"),
    (symmetric.compress, "sha256"),
    (symmetric.expand, "sha1", 3),
    (symmetric.expand, "sha256", 3),
    (symmetric.keccak_permute,),
    (symmetric.hmac_sha256, 70, 60),
    (symmetric.hkdf_expand, 44),
    (symmetric.chacha20_block,),
    (symmetric.drbg_fill, 100),
    (symmetric.poly1305_blocks, 2),
    (symmetric.seal, 21),
    (symmetric.unseal, 21),
    (symmetric.siphash, 21),
    (symmetric.ascon_permute, 8),
]
each_call = pytest.mark.parametrize("call", CALLS, ids=lambda call: f"{call[0].__name__}{list(call[1:])}")


@each_call
@pytest.mark.parametrize("build", BUILDS)
def test_random_and_extreme_inputs(build, call):
    for draw in draws():
        check(machine(build), draw, *call)


def test_the_checks_can_fail():
    m = lab.machine("host", symmetric.ROOTS)
    real_call = m.call
    m.call = lambda name, *arguments, **options: real_call(
        name.replace("sha256", "sha1"), *arguments, **options
    )
    with pytest.raises(lab.Fault, match="sha256 expand gave"):
        check(m, bytes, symmetric.expand, "sha256", 1)


@each_call
@pytest.mark.parametrize("build", CHIPS)
def test_the_trace_does_not_depend_on_the_data(build, call):
    results = [check(machine(build), draw, *call) for draw in draws()]
    assert len({(result.cycles, result.trace) for result in results}) == 1


@pytest.mark.parametrize("build", ["valgrind", "valgrind+twins"])
def test_valgrind_sees_no_use_of_a_secret(build):
    """It hides the SHA extensions, so those kernels are only compared with hashlib."""
    m = machine(build)
    for call in [*CALLS, (symmetric.drbg_fill, 700), (symmetric.seal, 1300), (symmetric.unseal, 1300)]:
        assert check(m, random.Random(0).randbytes, *call).errors == 0, m.log()


@each_call
@pytest.mark.parametrize("build", ["atmega328p", "atmega1284+arduino", "cortex-m0", "cortex-m0-small"])
def test_nothing_secret_stays_on_the_stack(build, call, monkeypatch):
    m, real_call = machine(build), machine(build).call
    runs = []

    def recording_call(*arguments, **options):
        result = real_call(*arguments, **options)
        runs[-1].append(m.dead_stack())
        return result

    monkeypatch.setattr(m, "call", recording_call)
    for seed in range(2):
        runs.append([])
        check(m, random.Random(seed).randbytes, *call)
    assert runs[0] == runs[1]


@each_call
@pytest.mark.parametrize("build", TUNED_CHIPS)
def test_interrupts_do_no_harm(build, call):
    check(machine(build), random.Random(0).randbytes, *call, interrupts=True)


KERNELS = {
    "sha1_compress": lambda count: (symmetric.compress, "sha1"),
    "sha1_expand": lambda count: (symmetric.expand, "sha1", count),
    "sha256_compress": lambda count: (symmetric.compress, "sha256"),
    "sha256_expand": lambda count: (symmetric.expand, "sha256", count),
    "keccak_permute": lambda count: (symmetric.keccak_permute,),
    "chacha20_block": lambda count: (symmetric.chacha20_block,),
    "poly1305_blocks": lambda count: (symmetric.poly1305_blocks, count),
    "siphash": lambda count: (symmetric.siphash, 8 * count),
    "ascon_permute": lambda count: (symmetric.ascon_permute, count),
}
CYCLES = r"([\d,]*\d)(?: \+ ([\d,]*\d))?"


def stated_costs(name, arch, small):
    """Stack, and cycles as a base and a share of each count. A small kernel has its own file or line."""
    topic, folder = name.partition("_")[0], lab.ROOT / "src/wattle/arch" / arch
    paths = [folder / f"{topic}{way}_{arch}.S" for way in (("_small", "") if small else ("",))]
    text = "".join(path.read_text() for path in paths if path.exists())
    head = re.search(rf"void wattle_{name}\(.*?\*/", text, re.DOTALL)[0]
    stated = re.search(rf"Stack +(\d+) bytes.*?Cycles +{CYCLES}", head, re.DOTALL)
    if small:
        stated = re.search(rf"Small +(\d+) bytes of stack, and {CYCLES}", head) or stated
    return tuple(int(number.replace(",", "")) for number in stated.groups("0"))


@pytest.mark.parametrize(
    ("build", "arch", "return_address"),
    [
        ("atmega328p", "avr", 2),
        ("atmega1284", "avr", 2),
        ("cortex-m0", "armv6m", 0),
        ("cortex-m0-small", "armv6m", 0),
    ],
)
def test_the_stated_stack_and_cycles(build, arch, return_address):
    m = machine(build)
    asked = ["WATTLE_SMALL", *(f"WATTLE_NEEDS_TWIN(wattle_{name})" for name in KERNELS)]
    small, *twins = m.constants(*asked, include=["wattle/arch/back_ends.h"])
    for name in (name for name, twin in zip(KERNELS, twins, strict=True) if not twin):
        stack, base, each = stated_costs(name, arch, small)
        for count in (1, 4):
            result = check(m, bytes, *KERNELS[name](count))
            assert (name, result.stack - return_address, result.cycles) == (name, stack, base + each * count)
