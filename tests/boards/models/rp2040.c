/* A Pico under the SDK alone, with 2 MB of flash that nothing may read while it changes. */
#include "../model.h"

#include "../sdk/hardware/flash.h"
#include "../sdk/pico/flash.h"

const geometry shape = {"", 8192, 4096, 256, 0xff};
const uintptr_t store_address = 0x101fc000;

static int alone, other_core_refuses, oscillator_is_off;

int flash_safe_execute(void (*work)(void *), void *argument, uint32_t timeout_ms)
{
    REQUIRE(timeout_ms != 0);
    if (other_core_refuses) {
        return -4;
    }
    alone = 1;
    work(argument);
    alone = 0;
    return 0;
}

void flash_range_erase(uint32_t offset, size_t len)
{
    REQUIRE(alone && len == 4096);
    (void)cells_erase(0x10000000 + offset);
}

void flash_range_program(uint32_t offset, const uint8_t *data, size_t len)
{
    REQUIRE(alone);
    (void)cells_write(0x10000000 + offset, data, len);
}

uint32_t bus_read(uintptr_t address, unsigned bytes)
{
    if (bytes == 1) {
        REQUIRE(!alone);
        return cells_byte(address);
    }
    REQUIRE(address == 0x40060018 || address == 0x4006001c);
    return oscillator_is_off ? 0 : address == 0x40060018 ? 0x80011000 : chance(2);
}

wattle_storage chip_boot(void)
{
    alone = 0;
    return wattle_board_storage();
}

int chip_is_at_rest(void)
{
    return !alone;
}

void chip_check(void)
{
    wattle_storage storage = wattle_board_storage();

    check_placement(wattle_board_flash);
    other_core_refuses = 1;
    REQUIRE(storage.erase(storage.ctx, 0) != 0 && storage.write(storage.ctx, cells.bytes, 0, 256) != 0);
    REQUIRE(gives_noise(wattle_board_noise));
    oscillator_is_off = 1;
    REQUIRE(!gives_noise(wattle_board_noise));
}
