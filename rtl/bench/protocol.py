"""cocotb tests of wattle_ntru_axis. Icarus has four-state logic, so unknown values would show."""

import random

import cocotb
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, HierarchyArrayObject, HierarchyObject
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

from rtl import vectors
from wattle import fpga

from . import words

SET = "ees1087ep1"
CASE = vectors.longest(SET)
DRIVER = fpga.Driver(SET)
FAILURE = words.FAILURE.to_bytes(8, "big")
PERIOD = 10

bounded_test = cocotb.test(timeout_time=30_000 * PERIOD, timeout_unit="ns")


def pauses(seed):
    chance = random.Random(seed)
    while True:
        yield chance.random() < 0.3


class Bench:
    def __init__(self, dut):
        self.dut = dut
        dut.aresetn.value = 0
        Clock(dut.aclk, PERIOD, unit="ns", impl="gpi").start(start_high=False)

        def attach(kind, prefix):
            port = kind(
                AxiStreamBus.from_prefix(dut, prefix), dut.aclk, dut.aresetn, reset_active_level=False
            )
            port.log.setLevel("ERROR")
            return port

        self.pdi, self.sdi, self.rdi = (
            attach(AxiStreamSource, f"s_axis_{bus}") for bus in ("pdi", "sdi", "rdi")
        )
        self.do = attach(AxiStreamSink, "m_axis_do")

    def stall(self):
        for seed, port in enumerate((self.pdi, self.sdi, self.rdi, self.do)):
            port.set_pause_generator(pauses(seed))

    async def reset(self):
        self.dut.aresetn.value = 0
        await ClockCycles(self.dut.aclk, 2)
        self.dut.aresetn.value = 1
        await ClockCycles(self.dut.aclk, 1)

    def send(self, *requests):
        for request in requests:
            self.pdi.send_nowait(request.pdi_bytes)
            if request.sdi:
                self.sdi.send_nowait(request.sdi_bytes)

    async def reply(self):
        return bytes((await self.do.recv()).tdata)

    async def perform(self, *requests):
        """Queue all the requests at once, and return their results."""
        self.send(*requests)
        return [request.result(await self.reply()) for request in requests]


LOAD_KEYS = (DRIVER.load_public_key(CASE.public_key), DRIVER.load_private_key(CASE.private_key))


def contents(scope):
    """The value of every signal and memory word below `scope`, by name."""
    found = {}
    for child in scope:
        if isinstance(child, HierarchyObject | HierarchyArrayObject | ArrayObject):
            found |= contents(child)
        else:
            found[child._path] = str(child.value)
    return found


def state(dut):
    """What the units hold. The stream registers aside, which copy their buses."""
    units = [
        unit for unit in dut.u_core if unit._name.startswith("u_") and unit._name not in ("u_pdi", "u_do")
    ]
    values = {name: value for unit in units for name, value in contents(unit).items()}
    return {name: value for name, value in values.items() if name.endswith(("_q", "_o", "]"))}


@bounded_test
async def recovers_from_bad_requests_and_a_reset(dut):
    bench = Bench(dut)
    await bench.reset()
    bench.stall()
    positions = LOAD_KEYS[1].sdi[3:]
    bad = [
        DRIVER.encrypt(b"no key"),
        fpga.Request((0x9 << 60,)),
        words.private_key([1087, *positions[1:]]),
        words.segment(words.LOAD_PUBLIC, words.KEY, b"too short"),
    ]
    bench.send(*bad)
    assert [await bench.reply() for _ in bad] == [FAILURE] * len(bad)

    await bench.perform(*LOAD_KEYS)
    bench.send(DRIVER.decrypt(CASE.ciphertext))
    await ClockCycles(dut.aclk, 700)
    await bench.reset()

    await bench.perform(LOAD_KEYS[0])
    bench.send(words.segment(words.ENCRYPT, words.PLAINTEXT, CASE.message + b"!"))
    assert await bench.reply() == FAILURE
    bench.rdi.send_nowait(CASE.salts[-1])
    assert await bench.perform(DRIVER.encrypt(CASE.message)) == [CASE.ciphertext]


@bounded_test
async def erasing_leaves_no_trace_of_a_decryption(dut):
    bench = Bench(dut)
    await bench.reset()

    async def erased():
        await bench.perform(DRIVER.erase_keys())
        await ClockCycles(dut.aclk, 30)
        return state(dut)

    await bench.perform(*LOAD_KEYS)
    assert await bench.perform(DRIVER.decrypt(CASE.ciphertext)) == [CASE.message]
    used, after = state(dut), await erased()
    differing = [name for name in used if used[name] != after[name]]
    assert len(differing) > 500, "the memories are hidden from this test"
    assert not [name for name, value in after.items() if "cells_q" in name and "1" in value]

    other = vectors.read(vectors.DEFAULT, SET).valid[0]
    bench.rdi.send_nowait(other.salts[-1])
    await bench.perform(DRIVER.load_public_key(other.public_key), DRIVER.load_private_key(other.private_key))
    assert await bench.perform(DRIVER.encrypt(other.message)) == [other.ciphertext]
    again = await erased()
    assert not {name: (after[name], again[name]) for name in after if after[name] != again[name]}
