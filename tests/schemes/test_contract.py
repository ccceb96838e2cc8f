"""What every call promises about sizes, workspaces and callbacks, under the sanitizers."""

from dataclasses import replace
from itertools import product

import pytest

from families import all_families
from lab.scheme import DECRYPT_STREAM, ERR_IO, ERR_RNG, ERR_SIZE, OK
from schemes.harness import CHIPS, Build, check_case, check_failure, every, rig_for

FAULTY = {
    "rng": "faulty_fill",
    "source": "faulty_read",
    "ciphertext_source": "faulty_read",
    "sink": "faulty_write",
}
ROLES = {"stream": ["rng", "source", "sink"], DECRYPT_STREAM: ["source", "ciphertext_source", "sink"]}
SOURCES = {"stream": ["public_key"], DECRYPT_STREAM: ["private_key", "ciphertext"]}
SANITIZED = [
    Build(target, (), ("tests/schemes/faulty.c",), tuple(FAULTY.values()))
    for target in ("asan", "asan-indexing", "asan-small")
]


@pytest.mark.parametrize("target", ["host", "host-portable", "asan-indexing", "cortex-m4", "rv32imc", *CHIPS])
@pytest.mark.parametrize("family", all_families(), ids=lambda family: family.name)
def test_macros_equal_the_run_time_query(family, target):
    rig = rig_for(family, target)
    for name in family.sets:
        query = f"wattle_{family.name}_size", f"wattle_{name}"
        answers = [rig.machine.call(*query, what, returns="size").value for what in range(9)]
        assert tuple(answers[:8]) == rig.sizes[name][:8], name
        assert answers[8] == 0
    if target == "host-portable":
        assert rig.sizes == rig_for(family, "host").sizes


@every(SANITIZED, focus=3)
def test_each_wrong_size_is_refused(family, build, name, operation):
    rig, case = rig_for(family, build), family.good_case(name, operation)
    with rig.machine.scope():
        good = rig.call(operation, case)
    changes = [("work", -1), *((output, -1) for output in good.outputs if output != "secret")]
    exact = SOURCES.get(operation) or [each for each in good.inputs if each != "message"]
    changes += [(each, change) for each in exact for change in (-1, 1, -len(getattr(case, each)))]
    if "message" in good.inputs:
        changes.append(("message", rig.sizes[name].message + 1 - len(case.message)))
    for buffer, change in changes:
        with rig.machine.scope():
            call = rig.call(operation, replace(case, label=f"{buffer} {change:+}"), resize={buffer: change})
            check_failure(call, call.run(), ERR_SIZE)
            assert operation != "stream" or call.callbacks["sink"].data == b""


@every([*SANITIZED, "cortex-m0"], focus=1)
def test_a_misaligned_or_missing_workspace_is_refused(family, build, name, operation):
    rig = rig_for(family, build)
    for offset in (1, 2, 4, None):
        with rig.machine.scope():
            call = rig.call(operation, family.good_case(name, operation), resize={"work": 8})
            call.arguments.update(work=offset and call.work + offset, work_len=len(call.work) - 8)
            check_failure(call, call.run(), ERR_SIZE)


@every(SANITIZED, ["keygen", "encrypt", "decrypt"], focus=3)
def test_more_room_than_needed_gives_the_same_bytes(family, build, name, operation):
    rig, case = rig_for(family, build), family.good_case(name, operation)
    with rig.machine.scope():
        outputs = [output for output in rig.call(operation, case).outputs if output != "secret"]
        call = rig.call(operation, case, resize=dict.fromkeys([*outputs, "work"], 13))
        assert call.run().value == OK
        for output, data in call.produced().items():
            assert data.startswith(getattr(case, output)), output


@every([*SANITIZED, *CHIPS], ["stream", DECRYPT_STREAM], focus=3)
def test_a_stream_call_takes_any_larger_workspace(family, build, name, operation):
    rig = rig_for(family, build)
    sizes = rig.sizes[name]
    gap = max(
        sizes.encrypt - sizes.stream if operation == "stream" else sizes.decrypt - sizes.decrypt_stream, 1
    )
    for extra in (1, gap // 2, gap - 1, gap, gap + 100):
        check_case(rig, operation, family.good_case(name, operation), resize={"work": extra})


def run_with_failure(rig, operation, case, failing, fail_at):
    """The call and its result, and for each callback the number of its calls and of the bytes it moved."""
    machine, states, callbacks = rig.machine, {}, {}
    key = case.private_key if operation == DECRYPT_STREAM else case.public_key
    data = {
        "rng": case.stream_for(operation),
        "source": key,
        "ciphertext_source": case.ciphertext,
        "sink": None,
    }
    for role in ROLES.get(operation, ["rng"]):
        states[role] = machine.struct(0, fail_at if role == failing else -1, 0, data[role])
        callbacks[role] = machine.struct(FAULTY[role], states[role], len(data[role] or b""))
    call = rig.call(operation, replace(case, label=f"{failing} fails at call {fail_at}"), callbacks=callbacks)
    result = call.run()
    return call, result, {role: state.ints("size")[0:3:2] for role, state in states.items()}


@every(SANITIZED, ["keygen", "encrypt", "stream", DECRYPT_STREAM], focus=3)
def test_each_callback_failing_at_each_of_its_calls(family, build, name, operation):
    rig = rig_for(family, build)
    good = [case for case in family.cases(name, operation) if not case.error]
    case = max(good, key=lambda case: len(case.stream_for(operation)))  # with the most retries
    with rig.machine.scope():
        _, result, counts = run_with_failure(rig, operation, case, None, 0)
    assert result.value == OK
    for role, (calls, _) in counts.items():
        assert calls > 0
        for fail_at in range(calls):
            with rig.machine.scope():
                call, result, moved = run_with_failure(rig, operation, case, role, fail_at)
                check_failure(call, result, ERR_RNG if role == "rng" else ERR_IO)
                if role == "rng" and operation == "stream":
                    assert moved["sink"][1] == 0, "output began before the randomness was drawn"


@every(["asan", "asan-indexing", "atmega1284"], ["keygen", "encrypt", "stream", DECRYPT_STREAM], focus=1)
def test_a_null_callback_is_one_that_fails(family, build, name, operation):
    rig, case = rig_for(family, build), family.good_case(name, operation)
    for role, whole in product(ROLES.get(operation, ["rng"]), (True, False)):
        with rig.machine.scope():
            call = rig.call(operation, replace(case, label=f"no {role}, or no function in it"))
            if whole:
                call.arguments[role] = None
            else:
                call.callbacks[role].write(bytes(rig.machine.target.word))
            result = call.run()
            if (operation, role) == (DECRYPT_STREAM, "sink"):  # the heartbeat is optional
                assert (result.value, call.produced()) == (OK, {"secret": case.secret})
            else:
                check_failure(call, result, ERR_RNG if role == "rng" else ERR_IO)
