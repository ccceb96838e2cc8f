/* An Arduino Uno encrypts one reading with NTRUEncrypt and sends it over its serial port.
 *
 * `make demo-ntru` writes public_key.h, builds this file with all of src/, and runs it in the simulator.
 * The key stays in flash and the ciphertext leaves in pieces, so neither needs room in the 2 KB of RAM.
 *
 * The port carries the ciphertext and then the cycles that it took, as four bytes with the lowest first.
 * On an error it carries nothing. This is the bare scheme: nothing tells the receiver who sent the reading.
 * The node link (docs/how-it-works/protocol.md) does that.
 */
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdlib.h>
#include <string.h>

#include "wattle.h"

static const uint8_t public_key[WATTLE_EES443EP1_PUBLIC_KEY_BYTES] WATTLE_FLASH(public_key) = {
#include "public_key.h"
};

static volatile uint32_t cycles;

ISR(TIMER1_OVF_vect)
{
    cycles += UINT32_C(1) << 16;
}

static void start_clock(void)
{
    TCNT1 = 0;
    TCCR1B = _BV(CS10);
}

static void stop_clock(void)
{
    uint16_t count;

    cli();
    count = TCNT1;
    TCCR1B = 0;
    if (count >= 0x8000) {
        TIFR1 = _BV(TOV1); /* an overflow that is pending came after the count */
    }
    cycles += count;
    sei();
}

static void send(const uint8_t *data, size_t len)
{
    while (len-- != 0) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *data++;
    }
}

/* The clock stands still while the port is busy. */
static int send_ciphertext(void *unused, const uint8_t *data, size_t len)
{
    (void)unused;
    stop_clock();
    send(data, len);
    start_clock();
    return 0;
}

/* The chip has no generator, so a secret seed waits at the start of its EEPROM. It is replaced before use,
 * so that a reset cannot repeat it. Fails if the EEPROM is blank or does not keep the new seed. */
static int start_generator(wattle_drbg *drbg)
{
    uint8_t seed[WATTLE_DRBG_SEED_BYTES];
    uint8_t all = 0xff;
    uint8_t lost = 0;

    eeprom_read_block(seed, NULL, sizeof seed);
    for (size_t i = 0; i < sizeof seed; i++) {
        all &= seed[i];
    }
    if (all == 0xff) {
        return WATTLE_ERR_STORE;
    }
    wattle_drbg_init(drbg, seed);
    wattle_drbg_fill(drbg, seed, sizeof seed);
    eeprom_write_block(seed, NULL, sizeof seed);
    for (size_t i = 0; i < sizeof seed; i++) {
        lost |= eeprom_read_byte((const uint8_t *)i) ^ seed[i];
    }
    wattle_wipe(seed, sizeof seed);
    return lost ? WATTLE_ERR_STORE : WATTLE_OK;
}

static uint16_t read_millivolts(void)
{
    ADMUX = _BV(REFS0); /* pin A0, against the 5 V supply */
    ADCSRA = _BV(ADEN) | _BV(ADSC) | _BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0);
    loop_until_bit_is_clear(ADCSRA, ADSC);
    return (uint16_t)(ADC * UINT32_C(5000) / 1023);
}

static int encrypt(const char *reading, wattle_drbg *drbg)
{
    WATTLE_WORKSPACE(work, WATTLE_EES443EP1_STREAM_WORK);
    const wattle_source key = {wattle_flash_read, public_key, sizeof public_key};
    const wattle_sink sink = {send_ciphertext, NULL};
    const wattle_rng rng = {wattle_drbg_fill, drbg};

    return wattle_ntru_encrypt_stream(&wattle_ees443ep1, &sink, (const uint8_t *)reading, strlen(reading),
                                      &key, &rng, work, sizeof work);
}

int main(void)
{
    char reading[16] = "A0 = ";
    wattle_drbg drbg;

    UBRR0 = 16; /* 115,200 baud */
    UCSR0A = _BV(U2X0);
    UCSR0B = _BV(TXEN0);
    TIMSK1 = _BV(TOIE1);
    sei();

    utoa(read_millivolts(), reading + strlen(reading), 10);
    strcat(reading, " mV");
    if (start_generator(&drbg) == WATTLE_OK) {
        start_clock();
        if (encrypt(reading, &drbg) == WATTLE_OK) {
            uint32_t total;
            stop_clock();
            total = cycles;
            send((const uint8_t *)&total, sizeof total);
        }
        wattle_wipe(&drbg, sizeof drbg);
    }
    cli();
    sleep_mode();
}
