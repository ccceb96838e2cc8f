"""What holds for every prepared set, beyond the tests that it shares with the plain ones."""

import functools
import zlib
from dataclasses import replace
from random import Random

import pytest

import lab
from families import all_families, prepared
from lab.scheme import (
    ERR_IO,
    ERR_KEY,
    ERR_SIZE,
    OK,
    PREPARED,
    decrypts,
    operations_of,
    prepare,
    preparing_roots,
    sizes_from_macros,
)
from schemes.harness import AMPLE_RAM, CHIPS, SMALL_CHIPS, check_case, check_failure, is_blank, plain, rig_for

KINDS = {"public_key": "encrypt", "private_key": "decrypt"}


def prepared_sets(targets):
    """A chip's sets beyond the first of its focus are wide."""
    return pytest.mark.parametrize(
        ("family", "target", "name"),
        [
            pytest.param(
                family,
                target,
                name,
                id=f"{family.name}-{target}-{name}",
                marks=[pytest.mark.wide] * (target != "asan" and plain(name) != family.focus[0]),
            )
            for family in all_families()
            for target in targets
            for name in family.sets
            if name.endswith(PREPARED)
        ],
    )


kinds = pytest.mark.parametrize("kind", KINDS)


@functools.lru_cache(maxsize=4)
def preparer(family_name, target):
    family = next(each for each in all_families() if each.name == family_name)
    names = [name for name in family.sets if name.endswith(PREPARED)]
    roots = [root for name in names for root in (*preparing_roots(name), f"wattle_{plain(name)}")]
    roots += [f"wattle_{family_name}_check_prepared_{kind}" for kind in KINDS] + ["wattle_ram_read"]
    machine = lab.machine(target, roots, ram=AMPLE_RAM if lab.TARGETS[target].simulated else None)
    return machine, sizes_from_macros(machine, names)


def check(family, target, name, kind, key):
    m, _ = preparer(family.name, target)
    with m.scope():
        source = m.struct("wattle_ram_read", m.buffer(key, odd=True), len(key))
        return m.call(f"wattle_{family.name}_check_prepared_{kind}", f"wattle_{name}", source).value


def with_checksum(key):
    return key[:-4] + zlib.crc32(key[:-4]).to_bytes(4, "little")


def wrong_headers(key):
    """Another magic byte, version and set, each under a right checksum."""
    return [with_checksum(key[:at] + bytes([key[at] ^ 3]) + key[at + 1 :]) for at in range(4)]


@kinds
@prepared_sets(["asan", "asan-indexing", "big-endian", *CHIPS, *SMALL_CHIPS])
def test_every_target_prepares_the_hosts_bytes_and_refuses_the_invalid_keys(family, target, name, kind):
    m, sizes = preparer(family.name, target)
    cases = family.cases(plain(name), KINDS[kind])
    for case in [
        family.good_case(plain(name), KINDS[kind]),
        *(each for each in cases if each.error == ERR_KEY),
    ]:
        code, key = prepare(m, name, sizes[name], kind, getattr(case, kind))
        assert code == case.error, case
        if code == OK:
            assert key == getattr(prepared(case), kind) == with_checksum(key)
            assert check(family, target, name, kind, key) == OK
        else:
            assert is_blank(key)


@kinds
@prepared_sets(["asan"])
def test_preparing_refuses_wrong_sizes_and_a_plain_set(family, target, name, kind):
    m, sizes = preparer(family.name, target)
    right, key = sizes[name], getattr(family.good_case(plain(name), KINDS[kind]), kind)
    attempts = [
        (name, right, key[:-1], ERR_SIZE),
        (name, right, key + b"\0", ERR_SIZE),
        (name, right._replace(**{kind: getattr(right, kind) - 1}), key, ERR_SIZE),
        (name, right._replace(keygen=right.keygen - 1), key, ERR_SIZE),
        (plain(name), right._replace(keygen=1 << 16), key, ERR_KEY),
    ]
    for set_name, room, given, error in attempts:
        code, out = prepare(m, set_name, room, kind, given)
        assert (code, is_blank(out)) == (error, True)


@kinds
@prepared_sets(["asan", "atmega1284"])
def test_a_damaged_key_fails_its_check(family, target, name, kind):
    key = getattr(family.good_case(name, KINDS[kind]), kind)
    bits = [32, 8 * len(key) - 33, 8 * len(key) - 1]
    bits += Random(name).sample(range(8 * len(key)), 100 if target == "asan" else 1)
    flipped = [(int.from_bytes(key, "little") ^ 1 << bit).to_bytes(len(key), "little") for bit in bits]
    for damaged in [*flipped, *wrong_headers(key), bytes(len(key))]:
        assert check(family, target, name, kind, damaged) == ERR_KEY
    assert check(family, target, name, kind, key[:-1]) == ERR_SIZE
    assert check(family, target, plain(name), kind, key) == ERR_KEY
    m, _ = preparer(family.name, target)
    assert m.call(f"wattle_{family.name}_check_prepared_{kind}", f"wattle_{name}", None).value == ERR_IO


@prepared_sets(["asan", "asan-small"])
def test_every_operation_refuses_a_wrong_header(family, target, name):
    for operation in operations_of(name):
        case, kind = family.good_case(name, operation), "private_key" if decrypts(operation) else "public_key"
        for key in wrong_headers(getattr(case, kind)):
            check_case(rig_for(family, target), operation, replace(case, error=ERR_KEY, **{kind: key}))


@prepared_sets(["asan"])
def test_key_generation_refuses_a_prepared_set(family, target, name):
    rig, case = rig_for(family, target), replace(family.good_case(plain(name), "keygen"), set=name)
    with rig.machine.scope():
        call = rig.call("keygen", case, resize={"work": 1 << 16})
        check_failure(call, call.run(), ERR_KEY)
