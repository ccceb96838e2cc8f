// Runs the monitor on rp2040js, and serves the semihosting calls of bare_metal.c.
// usage: node rp2040.js FOLDER_OF_RP2040JS PROGRAM.elf
const fs = require('node:fs');
const { RP2040 } = require(process.argv[2]);

const FLASH = 0x10000000;
const [SYS_OPEN, SYS_WRITE, SYS_READ] = [1, 5, 6];
const MODE_WRITE = 4;
const chip = new RP2040();

function load(elf) {
  for (let i = 0; i < elf.readUInt16LE(44); i++) {
    const header = elf.readUInt32LE(28) + i * elf.readUInt16LE(42);
    const [offset, address, size] = [4, 12, 16].map((at) => elf.readUInt32LE(header + at));
    if (size > 0) chip.flash.set(elf.subarray(offset, offset + size), address - FLASH);
  }
}

function semihost(operation, first, second, len) {
  if (operation === SYS_OPEN) return second / MODE_WRITE;
  if (operation === SYS_WRITE) {
    const data = Uint8Array.from({ length: len }, (_, i) => chip.readUint8(second + i));
    return len - fs.writeSync(first, data);
  }
  if (operation === SYS_READ) {
    const data = new Uint8Array(len);
    const count = fs.readSync(first, data);
    data.subarray(0, count).forEach((byte, i) => chip.writeUint8(second + i, byte));
    return len - count;
  }
  return process.exit(0);
}

load(fs.readFileSync(process.argv[3]));
chip.onBreak = () => {
  const { registers } = chip.core;
  registers[0] = semihost(registers[0], ...[0, 4, 8].map((at) => chip.readUint32(registers[1] + at)));
};
chip.core.SP = chip.readUint32(FLASH);
chip.core.PC = chip.readUint32(FLASH + 4) & ~1;
for (;;) chip.core.executeInstruction();
