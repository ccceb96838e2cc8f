/* The SAMD21G18. Its controller comes out of reset writing each page by itself, and reads through a cache. */
#include "../model.h"

#define SETTINGS 0x2

const geometry shape = {"", 4096, 256, 64, 0xff};
const uintptr_t store_address = 0x3f000;

static uint32_t settings, address_register, status, busy, stale, locked;
static uint8_t buffer[64];
static struct {
    uint32_t clocked, control, mode, input, syncing, ready;
} adc;

static void execute(uint32_t command)
{
    uintptr_t address = 2 * (uintptr_t)address_register;

    REQUIRE(command >> 8 == 0xa5);
    command &= 0xff;
    busy = 3;
    if (command == 0x44) {
        memset(buffer, 0xff, sizeof buffer);
    } else if (command == 0x46) {
        stale = 0;
    } else if (locked) {
        status |= 0x08;
    } else {
        REQUIRE(command == 0x02 || command == 0x04);
        (void)(command == 0x02 ? cells_erase(address) : cells_write(address, buffer, sizeof buffer));
        stale = 1;
    }
}

uint32_t bus_read(uintptr_t address, unsigned bytes)
{
    REQUIRE(address >> 8 != 0x420040 || adc.clocked);
    switch (address) {
    case 0x41004004:
        return settings;
    case 0x41004008:
        return 0x31000;
    case 0x41004014:
        return busy == 0 || --busy == 0;
    case 0x41004018:
        return status;
    case 0x40000c02:
        return adc.clocked ? 0x401e : 0x1e;
    case 0x40000420:
        return 0x10000;
    case 0x42004000:
        return adc.control;
    case 0x42004004:
        return adc.mode;
    case 0x42004010:
        return adc.input;
    case 0x42004018:
        return adc.ready;
    case 0x42004019:
        return adc.syncing != 0 && --adc.syncing != 0 ? 0x80 : 0;
    case 0x4200401a:
        REQUIRE(adc.ready && bytes == 2);
        return 1228 + chance(2);
    default:
        REQUIRE(bytes == 1 && !stale && !busy);
        return cells_byte(address);
    }
}

static void write_converter(uintptr_t offset, unsigned bytes, uint32_t value)
{
    REQUIRE(adc.clocked && !adc.syncing && bytes == (offset == 0x10 ? 4 : offset == 0x04 ? 2 : 1));
    if (offset == 0x18) {
        adc.ready &= ~value;
    } else if (offset == 0x0c) {
        REQUIRE(value == 2 && adc.control == 2 && adc.input == 0x181a && adc.mode == 0x700);
        adc.ready = 1;
    } else {
        REQUIRE(offset == 0x00 || offset == 0x04 || offset == 0x10);
        *(offset == 0x00 ? &adc.control : offset == 0x04 ? &adc.mode : &adc.input) = value;
        adc.syncing = 3;
    }
}

void bus_write(uintptr_t address, unsigned bytes, uint32_t value)
{
    REQUIRE(!busy);
    if (address >> 8 == 0x420040) {
        write_converter(address & 0xff, bytes, value);
    } else if (address == 0x40000c02) {
        REQUIRE(bytes == 1 && value == 0x1e);
    } else if (address == 0x41004000) {
        REQUIRE(bytes == 2);
        execute(value);
    } else if (address == 0x41004004) {
        settings = value;
    } else if (address == 0x41004018) {
        status &= ~value;
    } else if (address == 0x4100401c) {
        address_register = value;
    } else {
        REQUIRE(is_in_store(address) && bytes == 4 && address % 4 == 0 && (settings & 0x80));
        memcpy(buffer + address % sizeof buffer, &value, 4);
    }
}

wattle_storage chip_boot(void)
{
    settings = SETTINGS;
    status = busy = stale = 0;
    adc.clocked = 1;
    adc.mode = 0x720;
    adc.input = 0x0f001805;
    return wattle_board_storage();
}

int chip_is_at_rest(void)
{
    return settings == SETTINGS && !busy && !adc.control && adc.mode == 0x720 && adc.input == 0x0f001805;
}

void chip_check(void)
{
    wattle_storage storage = wattle_board_storage();

    check_placement(wattle_board_flash);
    locked = 1;
    REQUIRE(storage.erase(storage.ctx, 0) != 0 && storage.write(storage.ctx, cells.bytes, 0, 64) != 0);
    REQUIRE(gives_noise(wattle_board_noise));
    adc.clocked = 0;
    REQUIRE(!gives_noise(wattle_board_noise));
}
