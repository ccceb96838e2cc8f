/* The STM32L072's EEPROM, behind its lock. */
#include "../model.h"

const geometry shape = {"", 1024, 0, 4, 0};
const uintptr_t store_address = 0x08081400;

static uint32_t control, status, keys, busy, is_protected;

uint32_t bus_read(uintptr_t address, unsigned bytes)
{
    if (bytes == 1) {
        REQUIRE(!busy);
        return cells_byte(address);
    }
    REQUIRE(address == 0x40022004 || address == 0x40022018);
    return address == 0x40022004 ? control : status | (busy != 0 && --busy != 0);
}

void bus_write(uintptr_t address, unsigned bytes, uint32_t value)
{
    REQUIRE(bytes == 4 && !busy);
    if (address == 0x4002200c) { /* a wrong or a needless key locks the chip until reset */
        REQUIRE((control & 1) && masked && value == (keys++ % 2 ? 0x02030405 : 0x89abcdef));
        control &= keys % 2 ? ~0u : ~1u;
    } else if (address == 0x40022018) {
        status &= ~value;
    } else if (address == 0x40022004) {
        REQUIRE(!(control & 1));
        control = value;
    } else if (is_protected) {
        status |= 0x100;
    } else {
        REQUIRE(control == 0x106 && address % 4 == 0);
        (void)cells_write(address, &value, 4);
        busy = 3;
    }
}

wattle_storage chip_boot(void)
{
    control = 7;
    status = 0x200; /* an old error */
    keys = busy = 0;
    return wattle_board_storage();
}

int chip_is_at_rest(void)
{
    return control == 7 && !busy;
}

void chip_check(void)
{
    static const uint8_t ones[] = {1, 1, 1, 1, 1, 1, 1, 1}, twos[] = {2, 2, 2},
                         both[] = {1, 1, 1, 2, 2, 2, 1, 1};
    wattle_storage storage = wattle_board_storage();

    REQUIRE(storage.write(storage.ctx, ones, 0, 8) == 0 && storage.write(storage.ctx, twos, 3, 3) == 0);
    REQUIRE(memcmp(cells.bytes, both, 8) == 0);
    is_protected = 1;
    REQUIRE(storage.write(storage.ctx, ones, 0, 8) != 0 && chip_is_at_rest());
}
