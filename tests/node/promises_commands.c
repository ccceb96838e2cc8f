/* What the node promises of commands and replies. */
#include "promises.h"

PROMISE(commands_come_in_order_and_once)
{
    frame replies[300];
    uint32_t acknowledged = 0, handed = 0;

    provision();
    for (uint32_t turn = 0; turn < 300; turn++) {
        chance(2) ? wake() : send_reading();
        replies[turn] = reply_to(&w.latest, acknowledged + 1);
        for (int copies = 0; copies < 3; copies++) { /* on time, late, or long after */
            uint32_t late = chance(3) != 0 ? chance(2) : chance(turn + 1);

            if (chance(3) == 0) {
                reboot();
            }
            handed += late <= turn && chance(2) && deliver(&replies[turn - late]);
        }
        if ((wattle_node_due(&w.node) & WATTLE_NODE_DUE_POLL) && chance(3) != 0) {
            send_poll();
            acknowledged = w.handed;
        }
    }
    REQUIRE(handed == w.handed && handed > 80);
}

PROMISE(a_reply_answers_one_of_four_frames)
{
    provision();
    for (int awake = 0; awake <= 258; awake += awake < 6 ? 1 : 63) {
        for (int later = 0; later < 7; later++) {
            wake();
            repeat(send_reading, awake);
            frame reply = reply_to(&w.latest, w.handed + 1);
            repeat(awake != 0 ? send_reading : wake, later);
            REQUIRE(deliver(&reply) == (later < 4));
        }
    }
}

PROMISE(a_forged_reply_changes_nothing)
{
    static const uint8_t zeros[16];
    frame reply = {{0xb0, 0, 0, 0, 0, [15] = 1}, 29};

    /* A blank node holds zeros in place of a key. */
    (void)wattle_node_cipher(reply.bytes, zeros, reply.bytes + 16, 5, REPLY_HEADER_BYTES);
    REQUIRE(open_frame(reply.bytes, reply.len, 64) == WATTLE_ERR_DECRYPT);

    provision();
    wake();
    renew();
    while (!w.decoded) {
        announce();
    }
    before = w;
    for (int kind = 0; kind < 2; kind++) {
        reply = kind == 0 ? reply_to(&w.latest, 7) : confirmation();
        for (size_t bit = 0; bit < 8 * reply.len; bit++) {
            reply.bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
            REQUIRE(open_frame(reply.bytes, reply.len, 64) == WATTLE_ERR_DECRYPT);
            reply.bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
        }
        for (size_t len = 0; len <= FRAME_BYTES; len++) { /* cut short, or padded */
            REQUIRE(len == reply.len || open_frame(reply.bytes, len, 64) == WATTLE_ERR_DECRYPT);
        }
    }
    REQUIRE(open_frame(w.latest.bytes, w.latest.len, 64) == WATTLE_ERR_DECRYPT && nothing_changed());
}

PROMISE(a_short_buffer_keeps_the_command)
{
    provision();
    wake();
    frame reply = reply_to(&w.latest, 7);
    before = w;
    REQUIRE(open_frame(reply.bytes, reply.len, 4) == WATTLE_ERR_SIZE && nothing_changed());
    REQUIRE(deliver(&reply));
    before = w;
    REQUIRE(!deliver(&reply) && nothing_changed()); /* nor does a replay wear the storage */
}
