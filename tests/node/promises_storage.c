/* What the node promises on storage that wears, decays or loses power. */
#include "promises.h"

static int announce_result(size_t cap, size_t work_len)
{
    frame piece = {{0}, 99};
    int result = wattle_node_announce(&w.node, piece.bytes, cap, &piece.len, work, work_len);

    REQUIRE(result == WATTLE_OK || piece.len == 0);
    return result;
}

PROMISE(worn_slots_are_passed_over)
{
    size_t slot = w.medium.shape->unit_bytes > 128 ? 256 : 128, slots = w.medium.shape->len / slot;

    provision();
    repeat(wake, 3);
    before = w;
    for (size_t trial = 0; trial < WEARS * (slots < 8 ? slots : 8); trial++) {
        w = before;
        w.medium.wear = (wear)(trial % WEARS);
        w.medium.worn_from = (slots - 4 + trial / WEARS) % slots * slot;
        w.medium.worn_len = slot;
        repeat(wake, 3 * (long)slots);
        REQUIRE(w.counter >> 8 <= 9 * slots); /* it loses a stage now and then, but does not leap */
    }
}

PROMISE(a_write_must_be_kept)
{
    provision();
    wake();
    frame reply = reply_to(&w.latest, 1);
    w.medium.worn_len = w.medium.shape->len;
    for (int kind = WORN_IGNORES; kind <= WORN_FAILS; kind++) {
        w.medium.wear = (wear)kind;
        reboot();
        REQUIRE(open_frame(reply.bytes, reply.len, 64) == WATTLE_ERR_STORE);
        REQUIRE(seal_result() == WATTLE_ERR_STORE && seal_result() == WATTLE_ERR_STORE);
    }
    w.medium.worn_len = 0;
    wake();
}

PROMISE(decay_loses_nothing)
{
    provision();
    for (uint32_t trial = 1; trial < 300; trial++) {
        wake();
        repeat(send_reading, trial % 50 == 0 ? 600 : 0);
        int commanded = trial % 3 == 0 && command(trial);
        before = w;
        medium_decay(&w.medium, (int)chance(2), (int)chance(2));
        wake();
        REQUIRE(!commanded || !command(trial));
        w = before;
    }
}

PROMISE(flash_leaps_over_spoilt_slots)
{
    provision();
    for (int trial = 0; is_flash() && trial < 80; trial++) {
        wake();
        repeat(send_reading, trial % 5 == 0 ? 600 : 0);
        before = w;
        medium_decay(&w.medium, 0, 0);
        medium_decay(&w.medium, 1, 0);
        memset(&w.node, 0, sizeof w.node);
        if (wattle_node_begin(&w.node, &w.config) == WATTLE_OK && wattle_node_id(&w.node) != 0) {
            send_reading();
        }
        w = before;
    }
}

static size_t torn_slot;
static int blank_readings;

static int read_shyly(void *ctx, uint8_t *out, size_t offset, size_t len)
{
    int result = before.config.storage.read(ctx, out, offset, len);

    if (offset - torn_slot < 128 && blank_readings-- > 0) {
        memset(out, w.medium.shape->erased, len);
    }
    return result;
}

/* A torn record looks blank at first, for each number of readings, and valid from then on. */
PROMISE(a_torn_record_never_outranks_a_later_one)
{
    provision();
    repeat(wake, 4);
    frame reply = reply_to(&w.latest, 1);
    torn_slot =
        (w.medium.last_write[0] + (w.medium.shape->unit_bytes > 128 ? 256 : 128)) % w.medium.shape->len;
    before = w;
    for (int readings = 0; readings < 30; readings++) {
        w = before;
        w.medium.tear = TEAR_FINISHED;
        w.medium.cut_in = 85;
        deliver(&reply);
        reboot();
        w.config.storage.read = read_shyly;
        blank_readings = readings;
        send_reading();
        w.config.storage.read = before.config.storage.read;
        repeat(wake, 2);
    }
}

PROMISE(endless_cuts_do_not_jam_it)
{
    provision();
    for (size_t start = 0; start <= slots_per_page(); start++) {
        for (size_t cuts = 0; cuts < 3 * slots_per_page() + 3; cuts++) {
            reboot();
            before = w;
            send_reading();
            unsigned long erased = w.medium.erased - before.medium.erased;
            for (long cut = 20; cut <= (long)erased + 20;
                 cut += (long)w.medium.shape->page_bytes + !is_flash()) {
                w = before; /* the first cut that falls in a write */
                w.medium.tear = TEAR_GARBAGE;
                w.medium.cut_in = cut;
                send_reading();
                if (w.medium.writes != before.medium.writes) {
                    break;
                }
            }
            w.medium.cut_in = NO_CUT;
        }
        repeat(wake, 2);
    }
}

PROMISE(a_bad_store_or_identity_changes_nothing)
{
    uint8_t identity[WATTLE_NODE_IDENTITY_BYTES + 1], status[WATTLE_NODE_STATUS_BYTES];
    const wattle_storage *storage = &w.config.storage;

    make_identity(identity, (const uint8_t *)"sixteen bytes...");
    before = w;
    REQUIRE(seal_result() == WATTLE_ERR_STORE);
    REQUIRE(wattle_node_provision(storage, identity, 23) == WATTLE_ERR_SIZE);
    REQUIRE(wattle_node_provision(storage, identity, 25) == WATTLE_ERR_SIZE);
    for (int bit = 0; bit < 8 * WATTLE_NODE_IDENTITY_BYTES; bit++) {
        identity[bit / 8] ^= (uint8_t)(1 << bit % 8);
        REQUIRE(wattle_node_provision(storage, identity, 24) == WATTLE_ERR_KEY);
        identity[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    REQUIRE(nothing_changed());

    memcpy(w.medium.bytes, "W\1\5", 3); /* the first link's */
    before = w;
    REQUIRE(wattle_node_cable(&w.node, status, identity, 24) == WATTLE_ERR_STORE);
    REQUIRE(memcmp(status, "\xb8\2\0\0\0", 5) == 0 && wattle_node_renew(&w.node) == WATTLE_ERR_STORE);
    REQUIRE(storage_untouched());
    REQUIRE(wattle_node_forget(&w.node) == WATTLE_OK);
    REQUIRE(wattle_node_cable(&w.node, status, NULL, 0) == WATTLE_OK &&
            memcmp(status, "\xb8\0\0\0\0", 5) == 0);
    REQUIRE(wattle_node_cable(&w.node, status, identity, 24) == WATTLE_OK);
    REQUIRE(memcmp(status, "\xb8\1\x12\x34\x56", 5) == 0);
    before = w;
    REQUIRE(wattle_node_cable(&w.node, status, identity, 24) == WATTLE_ERR_STORE && status[1] == 1);
    REQUIRE(nothing_changed());
}

PROMISE(missing_parts_give_errors)
{
    static const size_t geometries[][3] = {{8192, 0, 4},    {8192, 4096, 0}, {8192, 4096, 512},
                                           {8192, 1000, 4}, {8192, 4096, 3}, {4096, 4096, 4},
                                           {512, 256, 4},   {0, 128, 4}};
    wattle_link_gateway gateway = gateway_keys[0];
    uint8_t status[WATTLE_NODE_STATUS_BYTES];
    char code[WATTLE_NODE_CODE_BYTES];

    provision();
    send_reading();
    frame reply = reply_to(&w.latest, 1);
    before = w;
    for (int fault = 0; fault < 4 + (is_flash() ? 8 : 0); fault++) {
        w = before;
        w.config.storage.read = fault == 0 ? NULL : w.config.storage.read;
        w.config.storage.write = fault == 1 ? NULL : w.config.storage.write;
        w.config.storage.len = fault == 3 ? 255 : w.config.storage.len;
        if (fault > 3) {
            w.config.storage.len = geometries[fault - 4][0];
            w.config.storage.page_bytes = geometries[fault - 4][1];
            w.config.storage.unit_bytes = geometries[fault - 4][2];
        }
        int error = fault < 3 ? WATTLE_ERR_STORE : WATTLE_ERR_SIZE;
        REQUIRE(wattle_node_begin(&w.node, fault == 2 ? NULL : &w.config) == error);
        REQUIRE(wattle_node_id(&w.node) == 0 && wattle_node_due(&w.node) == 0 && seal_result() == error);
        REQUIRE(open_frame(reply.bytes, reply.len, 64) == error && wattle_node_renew(&w.node) == error);
        REQUIRE(wattle_node_forget(&w.node) == error && wattle_node_join_code(&w.node, code) == error);
        REQUIRE(wattle_node_cable(&w.node, status, NULL, 0) == error);
        REQUIRE(announce_result(FRAME_BYTES, sizeof work) == WATTLE_OK);
        REQUIRE(storage_untouched());
    }
    w = before;
    w.config.heartbeat.write = NULL;
    w.config.gateway = NULL;
    REQUIRE(wattle_node_renew(&w.node) == WATTLE_ERR_KEY);
    w.config.gateway = &gateway;
    w.config.entropy.fill = NULL;
    REQUIRE(wattle_node_renew(&w.node) == WATTLE_ERR_RNG && nothing_changed());
    w.config.entropy = before.config.entropy;
    renew();
    REQUIRE(announce_result(FRAME_BYTES - 1, sizeof work) == WATTLE_ERR_SIZE);
    REQUIRE(announce_result(FRAME_BYTES, sizeof work - 1) == WATTLE_ERR_SIZE);
    REQUIRE(announce_result(FRAME_BYTES, 100) == WATTLE_ERR_SIZE);
    w.config.frame_bytes = 31;
    REQUIRE(announce_result(FRAME_BYTES, sizeof work) == WATTLE_ERR_SIZE);
    w.config.frame_bytes = FRAME_BYTES;
    gateway.public_key.read = NULL;
    REQUIRE(announce_result(FRAME_BYTES, sizeof work) == WATTLE_ERR_IO);
    gateway.kdf = NULL;
    REQUIRE(announce_result(FRAME_BYTES, sizeof work) == WATTLE_ERR_KEY);
    w.config.gateway = &gateway_keys[0];
    finish_announcing();
}
