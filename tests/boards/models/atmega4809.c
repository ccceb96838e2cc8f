/* The ATmega4809's ADC, and its EEPROM behind avr-libc, whose write returns while the controller is still
 * busy. The chip takes a step before each use of a register. */
#include "../model.h"

#include <avr/eeprom.h>

enum { CTRLA, CTRLB, MUXPOS = 6, COMMAND = 8, EVCTRL, INTCTRL, ADC_BYTES };

const geometry shape = {"", 256, 0, 1, 0xff};
const uintptr_t store_address = 0;
char __heap_start;

static uint8_t adc[ADC_BYTES], sketch[ADC_BYTES], status, busy, pending, converting, result_is_unread;
static uint16_t result;
static uintptr_t pending_at;

static void step_eeprom(void)
{
    if (busy != 0 && --busy == 0) {
        (void)cells_write(pending_at, &pending, 1);
    }
    status = busy != 0 ? 2 : 0;
}

static void step_adc(void)
{
    if (!(adc[CTRLA] & 1)) {
        adc[COMMAND] = converting = 0;
    } else if (adc[COMMAND] && adc[MUXPOS] == 0x1e && ++converting == 3) {
        REQUIRE(adc[CTRLA] == 1 && adc[CTRLB] == 0 && adc[EVCTRL] == 0 && adc[INTCTRL] == 0);
        result = (uint16_t)(300 + chance(2));
        result_is_unread = 1;
        adc[COMMAND] = converting = 0;
    }
}

volatile void *chip_register(unsigned address)
{
    step_eeprom();
    step_adc();
    if (address == 0x1002) {
        return &status;
    }
    if (address == 0x610) {
        REQUIRE(result_is_unread);
        result_is_unread = 0;
        return &result;
    }
    REQUIRE(address - 0x600 < ADC_BYTES);
    return &adc[address - 0x600];
}

void eeprom_read_block(void *out, const void *address, size_t len)
{
    REQUIRE(!busy);
    for (size_t i = 0; i < len; i++) {
        ((uint8_t *)out)[i] = cells_byte((uintptr_t)address + i);
    }
}

void eeprom_write_byte(uint8_t *address, uint8_t value)
{
    REQUIRE(!busy);
    pending_at = (uintptr_t)address;
    pending = value;
    busy = 3;
}

wattle_storage chip_boot(void)
{
    busy = 0;
    return wattle_eeprom_storage(0, WATTLE_BOARD_STORAGE_BYTES);
}

int chip_is_at_rest(void)
{
    return !busy && !result_is_unread && memcmp(adc, sketch, sizeof adc) == 0;
}

void chip_check(void)
{
    static const uint8_t free_running[ADC_BYTES] = {7, 2, [MUXPOS] = 3, [COMMAND] = 1, 1, 1};

    REQUIRE(wattle_eeprom_storage(1, 256).len == 0 && wattle_eeprom_storage(0x1400, 128).len == 0);
    REQUIRE(gives_noise(wattle_board_noise)); /* with the ADC off */
    memcpy(sketch, free_running, sizeof sketch);
    memcpy(adc, sketch, sizeof adc);
    REQUIRE(gives_noise(wattle_board_noise));
}
