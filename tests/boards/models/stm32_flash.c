/* The STM32G071RB, L432KC or L476RG: a lock, a cache, and an NMI on reading a torn unit. */
#include "../model.h"

#if defined(STM32G071xx)
#define CACHE_ON    (1u << 9)
#define CACHE_RESET (1u << 11)
#else
#define CACHE_ON    (1u << 10)
#define CACHE_RESET (1u << 12)
#endif

#if defined(STM32G071xx)
#define KILOBYTES 128
#elif defined(STM32L476xx)
#define KILOBYTES 1024
#else
#define KILOBYTES 256
#endif

#define LOCK         (1u << 31)
#define ECCD         (1u << 31)
#define CORE_VECTORS 0x08000000u

const geometry shape = {"", 4096, 2048, 8, 0xff};
const uintptr_t store_address = 0x08000000 + (KILOBYTES - 6) * 1024;

static uint32_t control, status, access, ecc, vectors, keys, busy, stale, half[2], halves;
static uint32_t kilobytes = KILOBYTES, options, interrupts_taken;

static uint8_t read_flash(uintptr_t address)
{
    uint8_t byte;

    REQUIRE(!busy && !stale);
    if (cells_read(address, &byte, 1) != 0) {
        REQUIRE(vectors != CORE_VECTORS && vectors % 256 == 0 && masked); /* the core's handler hangs */
        ecc |= ECCD;
        ((void (*const *)(void))(uintptr_t)vectors)[2]();
        REQUIRE(!(ecc & ECCD));
        interrupts_taken++;
        byte = (uint8_t)chance(256);
    }
    return byte;
}

uint32_t bus_read(uintptr_t address, unsigned bytes)
{
    switch (address) {
    case 0x1fff75e0:
        return kilobytes;
    case 0x40022000:
        return access;
    case 0x40022010:
        return status | (busy != 0 && --busy != 0 ? 1u << 16 : 0);
    case 0x40022014:
        return control;
    case 0x40022018:
        return ecc;
    case 0x40022020:
        return options;
    case 0xe000ed08:
        return vectors;
    default:
        REQUIRE(bytes == 1);
        return read_flash(address);
    }
}

static void set_control(uint32_t value)
{
    REQUIRE(!(control & LOCK) && halves == 0);
    control = value & ~(1u << 16);
    if (value != control) {
        REQUIRE((value & 7) == 2 && status == 0);
        (void)cells_erase(0x08000000 + (value >> 11 & 1) * 0x80000 + (value >> 3 & 0xff) * 2048);
        busy = stale = 3;
    }
}

static void write_half(uintptr_t address, uint32_t value)
{
    REQUIRE((control & (LOCK | 7)) == 1 && status == 0 && masked && address % 8 == 4 * halves);
    half[halves++] = value;
    if (halves == 2) {
        halves = 0;
        status |= cells_write(address - 4, half, 8) != 0 ? 1u << 3 : 0;
        busy = stale = 3;
    }
}

void bus_write(uintptr_t address, unsigned bytes, uint32_t value)
{
    REQUIRE(bytes == 4 && !busy);
    switch (address) {
    case 0x40022000:
        if (value & CACHE_RESET) {
            REQUIRE(!((access | value) & CACHE_ON));
            stale = 0;
        }
        access = value;
        break;
    case 0x40022008: /* a wrong or a needless key locks the chip until reset */
        REQUIRE((control & LOCK) && value == (keys++ % 2 ? 0xcdef89ab : 0x45670123));
        control &= keys % 2 ? ~0u : ~LOCK;
        break;
    case 0x40022010:
        status &= ~value;
        break;
    case 0x40022014:
        set_control(value);
        break;
    case 0x40022018:
        ecc &= ~value;
        break;
    case 0xe000ed08:
        vectors = value;
        break;
    default:
        write_half(address, value);
    }
}

wattle_storage chip_boot(void)
{
    control = 0xc0000000;
    status = 1u << 7; /* an old error, as a debugger leaves */
    access = 0x602;
    vectors = CORE_VECTORS;
    keys = busy = stale = halves = 0;
    return wattle_board_storage();
}

int chip_is_at_rest(void)
{
    return control == 0xc0000000 && access == 0x602 && vectors == CORE_VECTORS && !busy;
}

void chip_check(void)
{
    REQUIRE(interrupts_taken != 0);
    check_placement(wattle_board_flash);
    program_end = 0;
    options = 1u << 20; /* the banks may be swapped */
    REQUIRE((wattle_board_storage().len == 0) == (KILOBYTES == 1024));
    options = 0;
    kilobytes = KILOBYTES == 1024 ? 512 : 0xffff;
    REQUIRE(wattle_board_storage().len == 0);
}
