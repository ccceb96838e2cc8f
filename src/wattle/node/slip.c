/* SLIP (RFC 1055), with a delimiter on both sides of a frame so that no other output joins it. */
#include "slip.h"

#include "../core/callback.h"

enum { SLIP_END = 0xc0, SLIP_ESCAPE = 0xdb, SLIP_ESCAPED_END = 0xdc, SLIP_ESCAPED_ESCAPE = 0xdd };

static int put(const wattle_sink *line, uint8_t byte)
{
    return wattle_write(line, &byte, 1);
}

int wattle_slip_write(void *sink, const uint8_t *frame, size_t len)
{
    if (len == 0) {
        return wattle_heartbeat(sink);
    }
    WATTLE_TRY(put(sink, SLIP_END));
    for (const uint8_t *end = frame + len; frame != end; frame++) {
        uint8_t byte = *frame; /* public: it goes on the air */

        if (byte == SLIP_END || byte == SLIP_ESCAPE) {
            WATTLE_TRY(put(sink, SLIP_ESCAPE));
            byte = byte == SLIP_END ? SLIP_ESCAPED_END : SLIP_ESCAPED_ESCAPE;
        }
        WATTLE_TRY(put(sink, byte));
    }
    return put(sink, SLIP_END);
}

/* wattle_slip_reader.state */
enum { PLAIN = 0, ESCAPED, DROPPING };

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
