// Checks known answers on an Uno or a Mega, and prints their cycles from Timer1 beside the simulator's.
// Open the serial monitor at 115200 baud. Another version of avr-gcc changes the cycles a little.
#include <wattle.h>

#include "answers.h"
#include "simulated.h"

#define HAS_ROOM_FOR_SNTRUP (RAMEND > 8000)
#if HAS_ROOM_FOR_SNTRUP
static WATTLE_WORKSPACE(work, WATTLE_SNTRUP653_STREAM_WORK);
#else
static WATTLE_WORKSPACE(work, max(WATTLE_MLKEM768_STREAM_WORK, WATTLE_EES443EP1_STREAM_WORK));
#endif
static volatile uint16_t overflows;
static uint8_t row;
static bool all_passed = true;

ISR(TIMER1_OVF_vect)
{
    overflows++;
}

// Walks along a constant in flash: as a generator it gives the bytes out, and as a sink it expects them.
struct Cursor {
    const uint8_t *next;
    size_t left;

    static int fill(void *self, uint8_t *out, size_t len)
    {
        Cursor *cursor = static_cast<Cursor *>(self);

        if (len > cursor->left) {
            return 1;
        }
        memcpy_P(out, cursor->next, len);
        cursor->next += len;
        cursor->left -= len;
        return 0;
    }

    static int expect(void *self, const uint8_t *data, size_t len)
    {
        Cursor *cursor = static_cast<Cursor *>(self);

        if (len > cursor->left || memcmp_P(data, cursor->next, len) != 0) {
            return 1;
        }
        cursor->next += len;
        cursor->left -= len;
        return 0;
    }
};

// The callbacks of one streamed call, from the constants NAME_key, NAME_random and NAME_ciphertext.
#define KNOWN_ANSWER(name)                                                                                   \
    Cursor randomness = {name##_random, sizeof name##_random};                                               \
    Cursor expected = {name##_ciphertext, sizeof name##_ciphertext};                                         \
    const wattle_source key = {wattle_flash_read, name##_key, sizeof name##_key};                            \
    const wattle_rng rng = {Cursor::fill, &randomness};                                                      \
    const wattle_sink sink = {Cursor::expect, &expected}

// Only Timer1's own interrupt runs while it counts.
static void startTimer()
{
    Serial.flush();
    overflows = 0;
    TCNT1 = 0;
    TCCR1B = _BV(CS10);
}

static void report(const __FlashStringHelper *name, bool passed)
{
    noInterrupts();
    uint16_t low = TCNT1;
    uint32_t high = overflows + (bit_is_set(TIFR1, TOV1) && low < 0x8000);
    TCCR1B = 0;
    interrupts();

    all_passed &= passed;
    Serial.print(passed ? F("ok    ") : F("WRONG "));
    Serial.print(name);
    Serial.print(F(": "));
    Serial.print(high << 16 | low);
    Serial.print(F(" cycles; simulated "));
    Serial.println(pgm_read_dword(&simulated_cycles[row++]));
}

__attribute__((noinline)) static void testHpke()
{
    KNOWN_ANSWER(hpke);
    uint8_t *spare = work + WATTLE_HPKE_KDF_WORK;
    const wattle_hpke_inputs inputs = {spare, sizeof hpke_info, nullptr, 0, nullptr, 0};
    wattle_hpke context;

    startTimer();
    int result =
        wattle_hpke_encap(&wattle_hpke_mlkem768_sender, &context, &sink, &key, &rng, work, sizeof work);
    report(F("mlkem768 encapsulation"), result == WATTLE_OK && expected.left == 0);

    uint8_t *message = spare + sizeof hpke_info;
    memcpy_P(spare, hpke_info, sizeof hpke_info);
    memcpy_P(message, hpke_message, sizeof hpke_message);
    startTimer();
    bool passed = wattle_hpke_schedule(&wattle_hpke_shake256, &context, nullptr, &inputs, work,
                                       WATTLE_HPKE_KDF_WORK) == WATTLE_OK &&
                  wattle_hpke_seal(&context, work, sizeof hpke_sealed, message, sizeof hpke_message, nullptr,
                                   0) == WATTLE_OK;
    report(F("HPKE schedule and message"), passed && memcmp_P(work, hpke_sealed, sizeof hpke_sealed) == 0);
}

__attribute__((noinline)) static void testNtru()
{
    KNOWN_ANSWER(ntru);
    uint8_t message[sizeof ntru_message];

    memcpy_P(message, ntru_message, sizeof message);
    startTimer();
    int result = wattle_ntru_encrypt_stream(&wattle_ees443ep1, &sink, message, sizeof message, &key, &rng,
                                            work, sizeof work);
    report(F("ees443ep1 encryption"), result == WATTLE_OK && expected.left == 0);
}

#if HAS_ROOM_FOR_SNTRUP
__attribute__((noinline)) static void testSntrup()
{
    KNOWN_ANSWER(sntrup);
    uint8_t secret[32];

    startTimer();
    int result = wattle_sntrup_encaps_stream(&wattle_sntrup653, &sink, secret, &key, &rng, work, sizeof work);
    report(F("sntrup653 encapsulation"),
           result == WATTLE_OK && expected.left == 0 && memcmp_P(secret, sntrup_secret, sizeof secret) == 0);
}
#endif

void setup()
{
    Serial.begin(115200);
    TIMSK0 = 0;
    TCCR1A = 0;
    TCCR1B = 0;
    TIMSK1 = _BV(TOIE1);
    testHpke();
    testNtru();
#if HAS_ROOM_FOR_SNTRUP
    testSntrup();
#endif
    Serial.println(all_passed ? F("Result: passed.") : F("Result: FAILED."));
}

void loop()
{
}
