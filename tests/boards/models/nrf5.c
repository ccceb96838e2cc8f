/* The nRF51822, or the nRF52833 with a SoftDevice. */
#include "../model.h"

#include "../sdk/nrf_sdm.h"

#ifdef NRF51
#define PAGE  1024
#define PAGES 256
#else
#define PAGE  4096
#define PAGES 128
#endif

const geometry shape = {"", 2 * PAGE, PAGE, 4, 0xff};
const uintptr_t store_address = (PAGES - 3) * PAGE;

static uint32_t mode, busy, boot_loader, generating, unbiased, value_ready, drawn, fresh;
static uint8_t softdevice, generator_is_stuck;

uint32_t sd_softdevice_is_enabled(uint8_t *enabled)
{
    *enabled = softdevice;
    return 0;
}

uint32_t bus_read(uintptr_t address, unsigned bytes)
{
    if (bytes == 1) {
        REQUIRE(!busy);
        return cells_byte(address);
    }
    REQUIRE(bytes == 4 && !(softdevice && address >= 0x40000000));
    switch (address) {
    case 0x10000010:
        return PAGE;
    case 0x10000014:
        return PAGES;
    case 0x10001014:
        return boot_loader;
    case 0x4001e400:
        return busy == 0 || --busy == 0;
    case 0x4000d100:
        if (generating && !generator_is_stuck && chance(3) == 0) {
            drawn = chance(256);
            value_ready = fresh = 1;
        }
        return value_ready;
    case 0x4000d508:
        REQUIRE(fresh && unbiased);
        fresh = 0;
        return drawn;
    default:
        UNMODELLED();
    }
}

void bus_write(uintptr_t address, unsigned bytes, uint32_t value)
{
    REQUIRE(bytes == 4 && !busy && !softdevice);
    switch (address) {
    case 0x4001e504:
        mode = value;
        break;
    case 0x4001e508:
        REQUIRE(mode == 2);
        (void)cells_erase(value);
        busy = 3;
        break;
    case 0x4000d000:
    case 0x4000d004:
        generating = address == 0x4000d000;
        break;
    case 0x4000d100:
        value_ready = value;
        break;
    case 0x4000d504:
        unbiased = value;
        break;
    default:
        REQUIRE(mode == 1);
        (void)cells_write(address, &value, 4);
        busy = 3;
    }
}

wattle_storage chip_boot(void)
{
    mode = busy = 0;
    boot_loader = UINT32_MAX;
    return wattle_board_storage();
}

int chip_is_at_rest(void)
{
    return !mode && !busy && !generating;
}

void chip_check(void)
{
    check_placement(wattle_board_flash);
    REQUIRE(gives_noise(wattle_board_random) && gives_noise(wattle_board_noise));
    generator_is_stuck = 1;
    REQUIRE(!gives_noise(wattle_board_random) && chip_is_at_rest());
    generator_is_stuck = 0;

#ifdef S132
    wattle_storage storage = wattle_board_storage();

    softdevice = 1;
    REQUIRE(storage.erase(storage.ctx, 0) != 0 && storage.write(storage.ctx, cells.bytes, 0, 4) != 0);
    REQUIRE(!gives_noise(wattle_board_random));
#endif

    program_end = 0;
    boot_loader = 100 * PAGE;
    REQUIRE((uintptr_t)wattle_board_storage().ctx == 97 * PAGE && wattle_board_storage().len == shape.len);
    boot_loader = 0;
    REQUIRE(wattle_board_storage().len == 0);
}
