/* The STM32's true random generator. It needs a clock that most sketches leave off, so each call borrows one,
 * never from under another peripheral, and puts back every bit that it changed. */
#include "board.h"

#if defined(WATTLE_BOARD_STM32) && WATTLE_BOARD_HAS_GENERATOR
#include "mapped.h"

#define BIT(number) (UINT32_C(1) << (number))

#define RCC_CR 0x40021000u
#define PWR_CR 0x40007000u

#ifdef WATTLE_BOARD_STM32_EEPROM
#define RNG_CR      0x40025000u
#define RNG_BIT     BIT(20) /* in the next two */
#define RCC_AHBRSTR 0x40021020u
#define RCC_AHBENR  0x40021030u
#define RCC_CRRCR   0x40021008u
#define RCC_APB2ENR 0x40021034u
#define RCC_APB1ENR 0x40021038u
#define RCC_CCIPR   0x4002104cu
#define RANGE_SHIFT 11
#elif defined(WATTLE_BOARD_STM32G0)
#define RNG_CR      0x40025000u
#define RNG_BIT     BIT(18)
#define RCC_AHBRSTR 0x40021028u
#define RCC_AHBENR  0x40021038u
#define RCC_CCIPR   0x40021054u
#else
#define RNG_CR      0x50060800u
#define RNG_BIT     BIT(18)
#define RCC_AHBRSTR 0x4002102cu
#define RCC_AHBENR  0x4002104cu
#define RCC_APB1ENR 0x40021058u
#define RCC_APB2ENR 0x40021060u
#define RCC_CCIPR   0x40021088u
#define RCC_CRRCR   0x40021098u
#define RANGE_SHIFT 9
#endif

#define RNG_SR (RNG_CR + 4)
#define RNG_DR (RNG_CR + 8)

#define ENABLED 0x04u
#define READY   0x01u
#define ERRORS  0x46u /* the clock is too slow, or the noise is failing or has failed */

#define SOURCE(number) ((uint32_t)(number) << 26) /* of the generator's clock, in RCC_CCIPR */

/* The bits to put back. `ready` is an oscillator's flag, which must have fallen before the next change. */
typedef struct {
    struct {
        uint32_t address, mask, before, ready;
    } changes[7];
    size_t count;
} loan;

static uint32_t replace_bits(uintptr_t address, uint32_t mask, uint32_t value)
{
    uint32_t interrupts = chip_mask_interrupts(), before = chip_read32(address);

    chip_write32(address, (before & ~mask) | value);
    (void)chip_read32(address); /* a bus clock takes two cycles to start */
    chip_restore_interrupts(interrupts);
    return before & mask;
}

static void borrow(loan *taken, uint32_t address, uint32_t mask, uint32_t value)
{
    taken->changes[taken->count].address = address;
    taken->changes[taken->count].mask = mask;
    taken->changes[taken->count].ready = 0;
    taken->changes[taken->count++].before = replace_bits(address, mask, value);
}

static void give_back(loan *taken)
{
    for (size_t i = taken->count; i-- != 0;) {
        (void)replace_bits(taken->changes[i].address, taken->changes[i].mask, taken->changes[i].before);
        (void)chip_await(taken->changes[i].address, taken->changes[i].ready, 0);
    }
}

#ifdef WATTLE_BOARD_STM32G0
/* Half the system's clock is neither above 48 MHz nor too slow for the bus. Nothing else uses this choice. */
static int start_clock(loan *taken)
{
    borrow(taken, RCC_CCIPR, SOURCE(15), SOURCE(2) | BIT(28));
    return 1;
}
#else

/* An oscillator's flag is the bit above its switch. */
static int start_oscillator(loan *taken, uint32_t address, uint32_t on)
{
    if (!(chip_read32(address) & on)) {
        borrow(taken, address, on, on);
        taken->changes[taken->count - 1].ready = on << 1;
    }
    return chip_await(address, on << 1, on << 1);
}

#ifdef WATTLE_BOARD_STM32_EEPROM
#define SYSCFG_CFGR3 0x40010020u

static int clock_is_in_use(void)
{
    return (chip_read32(RCC_APB1ENR) & BIT(23)) != 0; /* by USB */
}

/* HSI48, whose voltage reference is switched in SYSCFG. */
static int choose_clock(loan *taken)
{
    borrow(taken, RCC_APB2ENR, BIT(0), BIT(0));
    borrow(taken, SYSCFG_CFGR3, BIT(13), BIT(13));
    if (!start_oscillator(taken, RCC_CRRCR, BIT(0))) {
        return 0;
    }
    borrow(taken, RCC_CCIPR, SOURCE(1), SOURCE(1));
    return 1;
}
#else
#define RCC_PLLCFGR     0x4002100cu
#define RCC_PLLSAI1CFGR 0x40021010u

#define MSI_ON     BIT(0)
#define PLL_ON     BIT(24)
#define PLLSAI1_ON BIT(26)
#define MULTIPLIER 0x007f00u
#define Q_BY_8_ON  0x700000u

/* By USB or by an SD card. */
static int clock_is_in_use(void)
{
    int one_bank = WATTLE_BOARD_STM32L4_BANKS == 1;
    uint32_t usb = one_bank ? chip_read32(RCC_APB1ENR) & BIT(26) : chip_read32(RCC_AHBENR) & BIT(12);

    return usb != 0 || (chip_read32(RCC_APB2ENR) & BIT(10)) != 0;
}

static int choose_clock(loan *taken)
{
    uint32_t address = RCC_CRRCR, on = BIT(0), source = SOURCE(0); /* HSI48 */

#ifdef WATTLE_BOARD_STM32_WITHOUT_HSI48
    uint32_t running = chip_read32(RCC_CR);

    /* Both PLLs have one input. With the main one's multiplier the second gives 8 to 43 MHz, and at least a
     * quarter of the bus's clock. Without a PLL the bus is slow enough for MSI's usual 4 MHz. */
    if ((running & (PLL_ON | PLLSAI1_ON)) == PLL_ON) {
        uint32_t multiplier = chip_read32(RCC_PLLCFGR) & MULTIPLIER;

        borrow(taken, RCC_PLLSAI1CFGR, MULTIPLIER | Q_BY_8_ON, multiplier | Q_BY_8_ON);
    }
    address = RCC_CR;
    on = running & (PLL_ON | PLLSAI1_ON) ? PLLSAI1_ON : MSI_ON;
    source = on == MSI_ON ? SOURCE(3) : SOURCE(1);
#endif
    if (!start_oscillator(taken, address, on)) {
        return 0;
    }
    borrow(taken, RCC_CCIPR, SOURCE(3), source);
    return 1;
}
#endif

/* The generator is specified for the highest range of the core's voltage alone. */
static int start_clock(loan *taken)
{
    borrow(taken, RCC_APB1ENR, BIT(28), BIT(28)); /* PWR's bus clock */
    if ((chip_read32(PWR_CR) >> RANGE_SHIFT & 3) != 1) {
        return 0;
    }
    return clock_is_in_use() || choose_clock(taken);
}
#endif

/* Zero for a failure: the generator itself gives that after an error. */
static uint32_t next_word(void)
{
    uint32_t word = chip_await(RNG_SR, READY, READY) ? chip_read32(RNG_DR) : 0;

    return chip_read32(RNG_SR) & ERRORS ? 0 : word;
}

/* The first word only starts the test for a stuck generator. Returns the bytes that are still missing. */
static size_t draw(uint8_t *out, size_t len)
{
    uint32_t last = next_word(), word;

    while (len != 0 && last != 0 && (word = next_word()) != 0 && word != last) {
        last = word;
        for (int i = 0; i < 4 && len != 0; i++, len--) {
            *out++ = (uint8_t)(word >> 8 * i);
        }
    }
    return len;
}

int wattle_board_random(void *unused, uint8_t *out, size_t len)
{
    loan taken;

    (void)unused;
    taken.count = 0;
    if (start_clock(&taken)) {
        borrow(&taken, RCC_AHBENR, RNG_BIT, RNG_BIT);
        borrow(&taken, RNG_CR, UINT32_MAX, 0);
        (void)replace_bits(RCC_AHBRSTR, RNG_BIT, RNG_BIT); /* which ends old errors, and drops old words */
        (void)replace_bits(RCC_AHBRSTR, RNG_BIT, 0);
        chip_write32(RNG_CR, ENABLED);
        len = draw(out, len);
    }
    give_back(&taken);
    return len != 0;
}

#endif
