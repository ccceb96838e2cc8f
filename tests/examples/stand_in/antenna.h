/* What the stand-ins for radio libraries share with air.py, which reads and writes it in the board's RAM.
 * They check a sketch against our reading of each library, and are no evidence about a real radio. */
#pragma once
#include <Arduino.h>
#include <avr/sleep.h>

enum AntennaState : uint8_t { ASLEEP, STANDBY, LISTENING, SENDING };

struct Antenna {
    AntennaState state; /* the air ends SENDING */
    uint8_t sends_to, listens_to;
    const uint8_t *sent;
    uint8_t sent_len, heard_len;
    uint8_t heard[51];
};

__attribute__((used)) volatile Antenna antenna;

/* Until the next interrupt, which spares the simulator a busy loop. */
inline void doze()
{
    set_sleep_mode(SLEEP_MODE_IDLE);
    sleep_mode();
}

inline void transmit(const uint8_t *frame, size_t len)
{
    antenna.sent = frame;
    antenna.sent_len = len;
    __asm__ volatile("" ::: "memory");
    antenna.state = SENDING;
    while (antenna.state == SENDING) {
        doze();
    }
}

inline void copyHeard(uint8_t *frame, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        frame[i] = antenna.heard[i];
    }
}
