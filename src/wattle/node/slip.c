/* SLIP (RFC 1055), with a delimiter on both sides of a frame so that no other output joins it. */
#include "slip.h"

#include "../core/callback.h"

enum { SLIP_END = 0xc0, SLIP_ESCAPE = 0xdb, SLIP_ESCAPED_END = 0xdc, SLIP_ESCAPED_ESCAPE = 0xdd };

/* Returns whether the line failed. */
WATTLE_NOINLINE static uint8_t put(const wattle_sink *line, uint8_t byte)
{
    return wattle_write(line, &byte, 1) != WATTLE_OK;
}

int wattle_slip_write(void *sink, const uint8_t *frame, size_t len)
{
    if (len == 0) {
        return wattle_heartbeat(sink);
    }
    uint8_t failed = put(sink, SLIP_END);
    /*@ loop invariant \valid_read(frame + (0 .. len - 1));
        loop assigns frame, len, failed; */
    for (; len != 0 && !failed; len--) {
        uint8_t byte = *frame++; /* public: it goes on the air */

        if (byte == SLIP_END || byte == SLIP_ESCAPE) {
            byte = byte == SLIP_END ? SLIP_ESCAPED_END : SLIP_ESCAPED_ESCAPE;
            failed = put(sink, SLIP_ESCAPE);
        }
        failed = failed || put(sink, byte);
    }
    return failed || put(sink, SLIP_END) ? WATTLE_ERR_IO : WATTLE_OK;
}

/* wattle_slip_reader.state */
enum { PLAIN = 0, ESCAPED, DROPPING };

/*@ requires \valid(reader) && \valid(reader->frame + (0 .. reader->cap - 1)) && reader->len <= reader->cap;
    assigns reader->len, reader->state, reader->frame[0 .. reader->cap - 1], \result \from byte, reader->len;
    ensures reader->len <= reader->cap && \result <= reader->cap; */
size_t wattle_slip_read(wattle_slip_reader *reader, uint8_t byte)
{
    uint8_t state = reader->state;
    size_t len = reader->len;

    if (byte == SLIP_END) {
        reader->len = 0;
        reader->state = PLAIN;
        return state == PLAIN ? len : 0;
    }
    if (state == ESCAPED) {
        state = byte == SLIP_ESCAPED_END || byte == SLIP_ESCAPED_ESCAPE ? PLAIN : DROPPING;
        byte = byte == SLIP_ESCAPED_END ? SLIP_END : SLIP_ESCAPE;
    } else if (state == PLAIN && byte == SLIP_ESCAPE) {
        state = ESCAPED;
    }
    if (state == PLAIN) {
        if (len == reader->cap) {
            state = DROPPING;
        } else {
            reader->frame[len] = byte;
            reader->len = len + 1;
        }
    }
    reader->state = state;
    return 0;
}
