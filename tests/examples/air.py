"""Simulated boards whose stand-in radios hear each other, and a real gateway behind the bridge."""

import re
import struct

from link.rig import store_of_image

from lab import ROOT, arduino
from lab.board import HZ, Board
from lab.chip import library
from lab.errors import Fault
from lab.keys import key_of
from wattle._cli.header import c_header
from wattle.link import SlipDecoder, _slip

ASLEEP, STANDBY, LISTENING, SENDING = range(4)
TICK = 0.002  # seconds


def build(name, edit=None, **constants):
    """An example over the stand-ins, with other values for some constants, or an edit: old and new text."""
    text = (ROOT / "examples" / "Radios" / name / f"{name}.ino").read_text()
    key, prepared = key_of("mlkem768").public_key, "--prepared" in text
    files = {"gateway_key.h": c_header(key, "shake256", "gateway_key", prepared=prepared)}
    for constant, value in constants.items():
        text, count = re.subn(rf"\b{constant} = [^,;]+", f"{constant} = {value}", text)
        assert count == 1, constant
    if edit:
        assert edit[0] in text
        text = text.replace(*edit)
    for path in (ROOT / "tests" / "examples" / "stand_in").glob("*.h"):
        files[path.name] = path.read_text()
        text = text.replace(f"<{path.name}>", f'"{path.name}"')
    return arduino.compile_sketch(files | {f"{name}.ino": text})


class Station:
    """An Uno, and the structure of stand_in/antenna.h in its RAM."""

    def __init__(self, elf, eeprom=b""):
        self.board = Board(elf, eeprom=eeprom)
        self.printed = b""

    def _at(self, offset):
        return (self.board.program.symbols["antenna"].address & 0xFFFF) + offset

    def _read(self, offset, size):
        return self.board.chip.read(self._at(offset), size)

    def _write(self, offset, data):
        self.board.chip.write(self._at(offset), data)

    @property
    def state(self):
        return self._read(0, 1)[0]

    def reaches(self, other):
        return other.state == LISTENING and self._read(1, 1) == other._read(2, 1)

    def finish_sending(self):
        frame = self.outgoing()
        self._write(0, bytes([STANDBY]))
        return frame

    def outgoing(self):
        return self.board.chip.read(*struct.unpack("<HB", self._read(3, 3)))

    def hear(self, frame):
        """False while the last frame is unread."""
        if self._read(6, 1)[0]:
            return False
        self._write(6, bytes([len(frame)]) + frame)
        return True

    def register(self, address):
        return library().sim_board_register(self.board.chip.handle, address)

    @property
    def pin_7(self):
        """Whether the sketch drives it high."""
        ddrd, portd = self.register(0x2A), self.register(0x2B)
        return bool(ddrd & portd & 1 << 7)


def provisioned(rig, elf):
    """A station with a new node's image, and the node's id."""
    node = rig.fleet.add_node(rig.key.public_key)
    return Station(elf, store_of_image(node.intel_hex(1024, 0))[1]), node.id


class Air:
    """A frame arrives only if its receiver listens for as long as it lasts, and has room among `depth`."""

    def __init__(self, node, bridge, gateway, seconds_a_byte, depth):
        self.node, self.bridge, self.gateway = node, bridge, gateway
        self.lose = lambda frame: False
        self.now, self.frames, self.readings = 0.0, [], []
        self._seconds_a_byte, self._depth = seconds_a_byte, depth
        self._flights, self._waiting = {}, {node: [], bridge: []}
        self._decoder = SlipDecoder()

    def run(self, seconds):
        end = self.now + seconds
        self.run_until(lambda: self.now >= end, seconds + 1)

    def run_until(self, done, seconds=30):
        end = self.now + seconds
        while not done():
            if self.now > end:
                raise Fault(f"it did not happen in {seconds} s; the node printed {self.node.printed[-99:]}")
            for _ in range(10):
                self._tick()

    def _tick(self):
        self.now += TICK
        self.node.printed += self.node.board.run(int(TICK * HZ))
        if frames := self._decoder.feed(self.bridge.board.run(int(TICK * HZ))):
            self.readings += self.gateway.receive(frames)
            for reply in self.gateway.replies():
                self.bridge.board.send(_slip.encode(reply.frame))
        self._carry(self.node, self.bridge)
        self._carry(self.bridge, self.node)

    def _carry(self, sender, receiver):
        waiting = self._waiting[receiver]
        if sender.state == SENDING:
            lands = self.now + len(sender.outgoing()) * self._seconds_a_byte
            lands, heard = self._flights.pop(sender, (lands, True))
            heard = heard and sender.reaches(receiver)
            if self.now < lands:
                self._flights[sender] = lands, heard
            else:
                self.frames.append(sender.finish_sending())
                if heard and len(waiting) < self._depth and not self.lose(self.frames[-1]):
                    waiting.append(self.frames[-1])
        if waiting and receiver.hear(waiting[0]):
            del waiting[0]
