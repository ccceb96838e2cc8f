/* What the node promises of its readings, and of how seldom it writes. */
#include "promises.h"

PROMISE(readings_have_any_length)
{
    static uint8_t reading[4081], sealed[4200], opened[4081];
    size_t len;

    provision();
    for (size_t size = 0; size <= 4080; size += size < 70 ? 1 : 401) {
        memset(reading, (int)size, size);
        memcpy(sealed + WATTLE_NODE_READING_OFFSET, reading, size);
        const uint8_t *given = size % 2 ? reading : sealed + WATTLE_NODE_READING_OFFSET;
        before = w;
        REQUIRE(wattle_node_seal(&w.node, sealed, size + 15, &len, given, size) == WATTLE_ERR_SIZE);
        REQUIRE(len == 0 && nothing_changed());
        REQUIRE(wattle_node_seal(&w.node, sealed, size + 16, &len, given, size) == WATTLE_OK &&
                len == size + 16);
        REQUIRE(wattle_node_gateway_open(opened, w.roots[0], NULL, sealed, len) == WATTLE_OK);
        REQUIRE(memcmp(opened, reading, size) == 0);
    }
    REQUIRE(wattle_node_seal(&w.node, sealed, sizeof sealed, &len, reading, 4081) == WATTLE_ERR_SIZE);
    REQUIRE(wattle_node_seal(&w.node, sealed, SIZE_MAX, &len, reading, SIZE_MAX - 7) == WATTLE_ERR_SIZE);
}

PROMISE(only_frames_use_stages)
{
    provision();
    for (uint32_t stage = 1; stage < 600; stage++) {
        reboot();
        wake();
        REQUIRE(w.counter == stage << 8);
        if (stage % 7 == 0) {
            REQUIRE(command(stage));
        }
        if (stage == 300) {
            renew();
            finish_announcing();
        }
    }
}

PROMISE(every_stage_opens)
{
    static const uint32_t stages[] = {0xfe, 0xfffe, 0x20000, 0x300fd, 0xfefe00};
    uint8_t memo[WATTLE_NODE_MEMO_BYTES] = {0}, text[16];

    provision();
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        age(stages[i]);
        for (int turn = 0; turn < 1500; turn++) {
            turn == 1 || turn > 1495 ? wake() : send_reading();
            REQUIRE(wattle_node_gateway_open(text, w.roots[0], memo, w.latest.bytes, w.latest.len) ==
                    WATTLE_OK);
        }
    }
    age(0xfeffff);
    wake();
    reboot();
    before = w;
    REQUIRE(seal_result() == WATTLE_ERR_LIMIT && wattle_node_renew(&w.node) == WATTLE_ERR_LIMIT);
    REQUIRE(storage_untouched());
}

PROMISE(an_awake_node_seldom_writes)
{
    provision();
    renew();
    finish_announcing();
    repeat(send_reading, 257);
    unsigned long writes = w.medium.writes;
    for (long i = 0; i < 3000; i++) {
        send_reading();
        REQUIRE(w.latest.bytes[0] & FRAME_AWAKE);
        if (w.latest.bytes[0] & FRAME_ASK) {
            command(0);
        }
    }
    REQUIRE(w.medium.writes == writes);
    wake();
    REQUIRE(w.counter == 0x10000);
}

PROMISE(a_wake_writes_little_and_evenly)
{
    size_t unit = w.medium.shape->unit_bytes, slots = w.medium.shape->len / (unit > 128 ? unit : 128);
    unsigned long used[MEDIUM_MAX_BYTES / 128] = {0};

    provision();
    wake();
    for (size_t i = 0; i < 5 * slots; i++) {
        unsigned long written = w.medium.written;

        wake();
        REQUIRE(w.medium.written - written <= (unit > 128 ? unit : 128));
        REQUIRE(++used[w.medium.last_write[0] / 128] <= 5);
    }
}
