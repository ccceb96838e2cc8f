/* An STM32's generator and the clocks that lead to it, as sketches leave them, and with each fault. */
#include "../model.h"

#define BIT(number) (1u << (number))
#define CR          0x40021000
#define POWER       0x40007000
#define PLL         0x4002100c
#define SECOND_PLL  0x40021010
#define REFERENCE   0x40010020

#if defined(STM32L072xx)
enum { RNG = 0x40025000, GATE = 20, RESETS = CR + 0x20, AHB = CR + 0x30, MUX = CR + 0x4c, HSI48 = CR + 8 };
enum { APB1 = CR + 0x38, APB2 = CR + 0x34, RANGE = 11, USB = APB1, USB_GATE = 23, BUS_MHZ = 32 };
#elif defined(STM32G081xx)
enum { RNG = 0x40025000, GATE = 18, RESETS = CR + 0x28, AHB = CR + 0x38, MUX = CR + 0x54, HSI48 = 0 };
enum { APB1 = CR + 0x3c, APB2 = CR + 0x40, RANGE = 9, USB = APB1, USB_GATE = 13, BUS_MHZ = 64 };
#else
enum { RNG = 0x50060800, GATE = 18, RESETS = CR + 0x2c, AHB = CR + 0x4c, MUX = CR + 0x88, HSI48 = CR + 0x98 };
enum { APB1 = CR + 0x58, APB2 = CR + 0x60, RANGE = 9, BUS_MHZ = 80 };
#ifdef STM32L432xx
enum { USB = APB1, USB_GATE = 26 };
#else
enum { USB = AHB, USB_GATE = 12 };
#endif
#endif

typedef enum { HEALTHY, DEAD_OSCILLATOR, BAD_SEED, STUCK } fault;

static struct {
    uint32_t clocks[40], power, reference, control;
} chip, sketch;
static fault trouble;
static uint32_t words, errors, delay, settling;
uint32_t masked;

#define CLOCK(address) chip.clocks[((address)-CR) / 4]

uint32_t chip_mask_interrupts(void)
{
    uint32_t before = masked;

    masked = 1;
    return before;
}

static unsigned generator_mhz(void)
{
    unsigned source = CLOCK(MUX) >> 26 & 3;
#if defined(STM32L072xx)
    return source == 1 && (CLOCK(HSI48) & 2) && (chip.reference & BIT(13)) ? 48 : 0;
#elif defined(STM32G081xx)
    return source == 2 ? BUS_MHZ >> (CLOCK(MUX) >> 28 & 3) : 0;
#else
    unsigned second = CLOCK(SECOND_PLL), runs = (CLOCK(CR) & BIT(27)) && (second & BIT(20));
    unsigned of[] = {CLOCK(HSI48) & 2 ? 48 : 0, runs ? 4 * (second >> 8 & 127) / (2 + (second >> 20 & 6)) : 0,
                     0, CLOCK(CR) & 2 ? 4 : 0};

    return of[source];
#endif
}

/* An oscillator's flag follows its switch a few readings later. */
static void settle(uint32_t *flags, uint32_t switches)
{
    if (trouble != DEAD_OSCILLATOR && ++settling > 4) {
        *flags = (*flags & ~(switches << 1)) | (*flags & switches) << 1;
    }
}

static uint32_t *find(uintptr_t address)
{
    switch (address) {
    case RNG:
        REQUIRE(CLOCK(AHB) & BIT(GATE));
        return &chip.control;
    case POWER:
        REQUIRE(CLOCK(APB1) & BIT(28));
        return &chip.power;
    case REFERENCE:
        REQUIRE(CLOCK(APB2) & 1);
        return &chip.reference;
    default:
        REQUIRE(address - CR < sizeof chip.clocks);
#ifdef STM32L476xx
        REQUIRE(address != HSI48);
#endif
        return &CLOCK(address);
    }
}

uint32_t bus_read(uintptr_t address, unsigned bytes)
{
    REQUIRE(bytes == 4);
    if (address == RNG + 4) {
        unsigned bus_mhz = CLOCK(CR) & BIT(25) ? BUS_MHZ : 16;

        REQUIRE(*find(RNG) == 4 && !(CLOCK(RESETS) & BIT(GATE)) && generator_mhz() <= 48);
        delay -= delay != 0;
        return 16 * generator_mhz() <= bus_mhz ? 0x22 : errors | (delay == 0);
    }
    if (address == RNG + 8) {
        REQUIRE(delay == 0);
        delay = 3;
        errors |= ++words == 10 && trouble == BAD_SEED ? 0x40 : 0; /* at the very last word */
        return trouble == STUCK && words > 3 ? 0x12345678 : chance(0x10000) << 16 | chance(0x10000);
    }
    if (address == CR || address == HSI48) {
        settle(find(address), address == CR ? BIT(0) | BIT(26) : 1);
    }
    return *find(address);
}

void bus_write(uintptr_t address, unsigned bytes, uint32_t value)
{
    uint32_t *target = find(address), changed = *target ^ value;

    REQUIRE(bytes == 4 && (masked || address == RNG) && address != POWER && address != PLL);
    REQUIRE(address != SECOND_PLL || !(CLOCK(CR) & (BIT(26) | BIT(27))));
    REQUIRE(address != MUX || !changed || !(CLOCK(USB) & BIT(USB_GATE)));
    if (address == CR || address == HSI48) {
        REQUIRE(!(changed & sketch.clocks[(address - CR) / 4])); /* the sketch's clocks keep running */
        settling = 0;
    }
    if (address == RESETS && (value & BIT(GATE))) {
        chip.control = words = errors = 0;
        delay = 3;
    }
    *target = value;
}

/* At full speed from the PLL, with 4 MHz at its input, and with an old error in the generator. */
static void boot(void)
{
    memset(&chip, 0, sizeof chip);
    CLOCK(CR) = 3 | BIT(24) | BIT(25);
    CLOCK(PLL) = 40 << 8;
    CLOCK(SECOND_PLL) = 16 << 8;
    chip.power = 1u << RANGE;
    trouble = HEALTHY;
    errors = 0x44;
}

static int succeeds(void)
{
    uint8_t out[34] = {0}, ones[sizeof out] = {0}, wanted[sizeof out] = {0};
    int failed = 0;

    sketch = chip;
    for (int round = 0; round < 40 && !failed; round++) {
        failed = (round % 2 ? wattle_board_noise : wattle_board_random)(NULL, out, sizeof out - 1);
        REQUIRE(memcmp(&chip, &sketch, sizeof chip) == 0 && !masked);
        for (size_t i = 0; i < sizeof out; i++) {
            ones[i] |= out[i];
        }
    }
    memset(wanted, 0xff, sizeof out - 1);
    REQUIRE(failed || (memcmp(ones, wanted, sizeof out) == 0 && memcmp(out, out + 16, 16) != 0));
    boot();
    return !failed;
}

int main(void)
{
    boot();
    REQUIRE(succeeds());
    CLOCK(CR) = 0; /* without a PLL or MSI */
    REQUIRE(succeeds());
    CLOCK(AHB) = BIT(GATE); /* the sketch uses the generator too, by interrupts */
    chip.control = 0xc;
    REQUIRE(succeeds());
    trouble = BAD_SEED;
    REQUIRE(!succeeds());
    trouble = STUCK;
    REQUIRE(!succeeds());
#ifndef STM32G081xx
    trouble = DEAD_OSCILLATOR;
    REQUIRE(!succeeds());
    chip.power = 2u << RANGE;
    REQUIRE(!succeeds());
    CLOCK(USB) = BIT(USB_GATE); /* whose clock is off, and not ours to choose */
    REQUIRE(!succeeds());
    CLOCK(USB) = BIT(USB_GATE);
    CLOCK(MUX) = BIT(26);
    CLOCK(HSI48) = 3;
    chip.reference = BIT(13);
    CLOCK(CR) |= BIT(26) | BIT(27);
    CLOCK(SECOND_PLL) = 24 << 8 | BIT(20);
    REQUIRE(succeeds());
#endif
#ifdef STM32L476xx
    CLOCK(CR) |= BIT(26) | BIT(27); /* the second PLL runs for the ADC alone */
    REQUIRE(!succeeds());
#endif
    return 0;
}
