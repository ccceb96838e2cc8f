/* The device's promises and traps, one check each.
 *
 *     promises CHECK GEOMETRY
 */
#include "wattle/core/bytes.h"
#include "wattle/mlkem/mlkem.h"
#include "wattle/node/node_gateway.h"
#include "wattle/node/node_record.h"
#include "world.h"

static WATTLE_WORKSPACE(work, WATTLE_NODE_WORK(WATTLE_MLKEM512_STREAM_WORK));
static wattle_journal journal;
static world before;

static int is_flash(void)
{
    return w.medium.shape->page_bytes != 0;
}

static size_t slots_per_page(void)
{
    size_t slot = w.medium.shape->unit_bytes > 128 ? w.medium.shape->unit_bytes : 128;

    return w.medium.shape->page_bytes > slot ? w.medium.shape->page_bytes / slot : 1;
}

static node_record *stored(void)
{
    journal.storage = &w.config.storage;
    REQUIRE(wattle_node_load(wattle_node_record(&journal)) == WATTLE_OK);
    return wattle_node_record(&journal);
}

/* As if the node had lived to that stage. */
static void age(uint32_t stage)
{
    node_record *record = stored();

    wattle_store32_be(journal.chunk, stage);
    memcpy(record->stage, journal.chunk + 1, 3);
    memcpy(record->root, w.roots[w.session], 16);
    wattle_node_adopt(record, record->id);
    record->flags = RECORD_PURGE;
    REQUIRE(wattle_node_save(record) == WATTLE_OK);
    reboot();
}

static void repeat(void (*action)(void), long times)
{
    while (times-- != 0) {
        action();
    }
}

static int command(uint32_t number)
{
    frame reply = reply_to(&w.latest, number);

    return deliver(&reply);
}

static int open_frame(const uint8_t *bytes, size_t len, size_t cap)
{
    uint8_t text[64] = {0}, zeros[64] = {0};
    size_t text_len = 99;
    int result = wattle_node_open(&w.node, text, cap, &text_len, bytes, len);

    REQUIRE(result == WATTLE_OK || (text_len == 0 && memcmp(text, zeros, sizeof text) == 0));
    return result;
}

static int seal_result(void)
{
    frame sent = {{0}, 99};
    int result = wattle_node_seal(&w.node, sent.bytes, sizeof sent.bytes, &sent.len, NULL, 0);

    REQUIRE(sent.len == (result == WATTLE_OK ? 16 : 0));
    return result;
}

static int announce_result(size_t cap, size_t work_len)
{
    frame piece = {{0}, 99};
    int result = wattle_node_announce(&w.node, piece.bytes, cap, &piece.len, work, work_len);

    REQUIRE(result == WATTLE_OK || piece.len == 0);
    return result;
}

static int storage_untouched(void)
{
    return w.medium.writes == before.medium.writes && w.medium.erased == before.medium.erased;
}

static int nothing_changed(void)
{
    return storage_untouched() && memcmp(&w.node, &before.node, sizeof w.node) == 0;
}

static unsigned piece_number(const frame *piece)
{
    return (piece->bytes[0] & 15u) << 8 | piece->bytes[7];
}

/* Readings. */

static void readings_have_any_length(void)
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

static void only_frames_use_stages(void)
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

static void every_stage_opens(void)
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

static void an_awake_node_seldom_writes(void)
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

static void a_wake_writes_little_and_evenly(void)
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

/* RAM. */

static void ram_may_be_lost_between_any_calls(void)
{
    for (uint32_t round = 1; round <= 2; round++) { /* a join, then a renewal */
        renew();
        for (unsigned number = 0; number == 0 || !w.decoded; number++) {
            reboot();
            REQUIRE(wattle_node_due(&w.node) == WATTLE_NODE_DUE_ANNOUNCE && announce());
            REQUIRE(piece_number(&w.pieces[w.piece_count - 1]) == number && w.piece_count == (int)number + 1);
        }
        reboot();
        frame confirmed = confirmation();
        deliver(&confirmed);
        wake();
        REQUIRE(w.session == (int)round - 1);
        for (int copy = 0; copy < 2; copy++) { /* the command, and its repeat after a lost poll */
            reboot();
            REQUIRE(command(round) == (copy == 0));
            reboot();
            REQUIRE(wattle_node_due(&w.node) == WATTLE_NODE_DUE_POLL);
            send_poll();
            reboot();
            REQUIRE(wattle_node_due(&w.node) == 0);
        }
    }
}

/* Whatever comes between a command and its poll, one poll is due, and no more. */
static void a_poll_stays_due_until_it_is_sent(void)
{
    provision();
    wake();
    for (uint32_t reboots = 0; reboots < 16; reboots++) {
        REQUIRE(command(reboots + 1));
        repeat(reboot, reboots & 1);
        send_reading();
        repeat(reboot, reboots & 2);
        REQUIRE(wattle_node_due(&w.node) == WATTLE_NODE_DUE_POLL);
        send_poll();
        repeat(reboot, reboots & 4);
        repeat(send_reading, reboots & 8);
        REQUIRE(wattle_node_due(&w.node) == 0);
    }
}

static void kept_ram_resumes_without_a_write(void)
{
    provision();
    wake();
    before = w;
    REQUIRE(wattle_node_begin(&w.node, &w.config) == WATTLE_OK);
    send_reading();
    REQUIRE(w.counter == before.counter + 1 && w.medium.writes == before.medium.writes);

    before = w;
    for (size_t bit = 0; bit < 8 * offsetof(wattle_node, config); bit++) {
        w = before;
        ((uint8_t *)&w.node)[bit / 8] ^= (uint8_t)(1u << bit % 8);
        REQUIRE(wattle_node_begin(&w.node, &w.config) == WATTLE_OK);
        send_reading(); /* which must open, under a new counter */
    }
}

static void kept_ram_must_agree_with_the_store(void)
{
    provision();
    wake();
    wattle_node stale = w.node;
    wake();
    w.node = stale;
    REQUIRE(wattle_node_begin(&w.node, &w.config) == WATTLE_OK);
    send_reading();
}

/* Storage that fails. */

static void worn_slots_are_passed_over(void)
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

static void a_write_must_be_kept(void)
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

static void decay_loses_nothing(void)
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

static void flash_leaps_over_spoilt_slots(void)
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
static void a_torn_record_never_outranks_a_later_one(void)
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

static void endless_cuts_do_not_jam_it(void)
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

static void a_bad_store_or_identity_changes_nothing(void)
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

static void missing_parts_give_errors(void)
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

/* A captured store. */

static int holds_secret(const uint8_t *secret)
{
    return medium_contains(&w.medium, secret, 8) || medium_contains(&w.medium, secret + 8, 8);
}

static void a_captured_store_opens_no_earlier_reading(void)
{
    static uint8_t keys[400][3][16];
    size_t lag = is_flash() ? slots_per_page() - 1 : 0;

    provision();
    age(0xff00 - 20);
    for (size_t i = 0; i < 400; i++) {
        memcpy(keys[i][1], stored()->middle, 16);
        memcpy(keys[i][2], stored()->top, 16);
        wake();
        memcpy(keys[i][0], w.stage_key, 16);
        if (i >= lag) { /* a stage's key, and those above it from which it has just come */
            uint32_t stage = (w.counter >> 8) - (uint32_t)lag;

            REQUIRE(!holds_secret(keys[i - lag][0]));
            REQUIRE((stage & 0xff) != 0 || !holds_secret(keys[i - lag][1]));
            REQUIRE((stage & 0xffff) != 0 || !holds_secret(keys[i - lag][2]));
        }
    }
    for (int i = 0; !is_flash() && i < 1000; i++) { /* nor the stages that an awake node has reserved */
        send_reading();
        REQUIRE(i % 64 != 0 || !holds_secret(w.stage_key));
    }
}

static void a_sessions_first_reading_leaves_no_root(void)
{
    uint8_t coins[16], old_top[16];

    provision();
    wake();
    REQUIRE(!holds_secret(w.roots[0]) && !holds_secret(w.stage_key));
    for (int renewals = 0; renewals < 5; renewals++) {
        repeat(wake, renewals);
        renew();
        memcpy(coins, stored()->coins, 16);
        memcpy(old_top, stored()->top, 16);
        REQUIRE(holds_secret(coins));
        finish_announcing();
        wake();
        REQUIRE(!holds_secret(coins) && !holds_secret(old_top) && !holds_secret(w.stage_key));
        REQUIRE(!holds_secret(w.roots[w.session]));
    }
}

static void forgetting_leaves_no_key(void)
{
    provision();
    repeat(wake, 11);
    renew();
    announce();
    node_record record = *stored();
    REQUIRE(wattle_node_forget(&w.node) == WATTLE_OK && wattle_node_id(&w.node) == 0);
    REQUIRE(seal_result() == WATTLE_ERR_STORE && wattle_node_due(&w.node) == 0);
    REQUIRE(!holds_secret(record.top) && !holds_secret(record.middle) && !holds_secret(record.renewal_key));
    REQUIRE(!holds_secret(record.coins) && !holds_secret(record.root));
    w.counter = 0;
    w.has_identity = 0;
    renew();
    finish_announcing();
    wake();
}

/* Commands. */

static void commands_come_in_order_and_once(void)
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

static void a_reply_answers_one_of_four_frames(void)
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

static void a_forged_reply_changes_nothing(void)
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

static void a_short_buffer_keeps_the_command(void)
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

/* Joining and renewal. */

static void the_old_session_serves_until_confirmed(void)
{
    provision();
    wake();
    renew();
    before = w;
    renew();
    REQUIRE(nothing_changed());
    for (uint32_t number = 1; number < 40; number++) {
        announce();
        number % 2 ? wake() : send_reading();
        REQUIRE(w.session == 0 && command(number));
    }
    frame confirmed = confirmation();
    deliver(&confirmed);
    send_reading();
    REQUIRE(w.session == 1 && !command(39) && command(40) && !announce());
    before = w;
    REQUIRE(!deliver(&confirmed) && nothing_changed());
    renew();
    REQUIRE(announce() && !deliver(&confirmed)); /* an old confirmation does not end the next renewal */
    REQUIRE(wattle_node_due(&w.node) & WATTLE_NODE_DUE_ANNOUNCE);
}

static frame coins_of(int gives_entropy, uint8_t root_byte)
{
    uint8_t identity[WATTLE_NODE_IDENTITY_BYTES], root[16] = {root_byte};
    frame piece;

    world_init(w.medium.shape);
    w.gives_entropy = gives_entropy;
    make_identity(identity, root);
    REQUIRE(wattle_node_provision(&w.config.storage, identity, sizeof identity) == WATTLE_OK);
    reboot();
    renew();
    memcpy(piece.bytes, stored()->coins, 16);
    return piece;
}

static void coins_need_the_store_and_the_entropy(void)
{
    REQUIRE(memcmp(coins_of(0, 1).bytes, coins_of(0, 1).bytes, 16) == 0);
    REQUIRE(memcmp(coins_of(0, 1).bytes, coins_of(0, 2).bytes, 16) != 0);
    REQUIRE(memcmp(coins_of(1, 1).bytes, coins_of(1, 1).bytes, 16) != 0);
}

static void coins_never_meet_a_second_key(void)
{
    uint8_t coins[16], zeros[FRAME_BYTES] = {0};
    frame piece;

    provision();
    w.gives_entropy = 0;
    renew();
    for (int change = 1; change < 4; change++) {
        REQUIRE(announce() && w.piece_count == 1);
        memcpy(coins, stored()->coins, 16);
        w.config.gateway = &gateway_keys[change % 2];
        reboot();
        REQUIRE(wattle_node_announce(&w.node, piece.bytes, FRAME_BYTES, &piece.len, work, sizeof work) ==
                WATTLE_OK);
        REQUIRE(piece.len == 0 && memcmp(piece.bytes, zeros, FRAME_BYTES) == 0);
        REQUIRE(memcmp(coins, stored()->coins, 16) != 0);
    }
    finish_announcing();
    wake();
    REQUIRE(w.session == 1);
}

static void any_pieces_will_do(void)
{
    uint8_t root[16];

    provision();
    renew();
    while (w.piece_count < MOST_PIECES) {
        announce();
    }
    for (int trial = 0; trial < 20; trial++) {
        for (uint32_t i = 0; i < 23; i++) {
            frame *other = &w.pieces[i + chance(MOST_PIECES - i)], chosen = *other;

            *other = w.pieces[i];
            w.pieces[i] = chosen;
        }
        REQUIRE(decode(root, w.pieces, 23) && memcmp(root, w.roots[1], 16) == 0);
        REQUIRE(!decode(root, w.pieces, 22));
    }
}

static void several_pieces_come_from_one_pass(void)
{
    static uint8_t frames[70 * FRAME_BYTES];
    size_t len;

    provision();
    renew();
    before = w;
    finish_announcing();
    frame expected[23];
    memcpy(expected, w.pieces, sizeof expected);
    w = before;
    REQUIRE(wattle_node_announce_several(&w.node, frames, 4 * FRAME_BYTES - 1, &len, work, sizeof work) ==
            WATTLE_OK);
    REQUIRE(len == 3 * FRAME_BYTES);
    reboot();
    REQUIRE(wattle_node_announce_several(&w.node, frames + len, sizeof frames - len, &len, work,
                                         sizeof work) == WATTLE_OK);
    REQUIRE(len == 64 * FRAME_BYTES);
    for (size_t i = 0; i < 23; i++) {
        REQUIRE(memcmp(frames + i * FRAME_BYTES, expected[i].bytes, FRAME_BYTES) == 0);
    }
}

static void unanswered_announcing_backs_off(void)
{
    provision();
    renew();
    before = w;
    for (int sleeps = 0; sleeps < 2; sleeps++) {
        int pieces = 0;

        w = before;
        for (int call = 0; call < 700; call++) {
            repeat(reboot, sleeps);
            pieces += announce();
            REQUIRE(call >= 128 || pieces == call + 1);
        }
        REQUIRE(pieces == 128 + 32 && (sleeps || w.medium.writes - before.medium.writes < 2 * 128 + 16));
    }
    node_record *record = stored(); /* at the last number, it starts again */
    record->piece[0] = 0x0f;
    record->piece[1] = 0xff;
    record->wait = 0;
    REQUIRE(wattle_node_save(record) == WATTLE_OK);
    reboot();
    REQUIRE(announce() && piece_number(&w.pieces[w.piece_count - 1]) == 4095);
    REQUIRE(announce() && w.piece_count == 1 && piece_number(w.pieces) == 0);
}

static void reboots_waste_no_early_piece(void)
{
    provision();
    renew();
    for (unsigned number = 0; number < 128; number++) {
        repeat(reboot, number % 3 == 0);
        REQUIRE(announce() && piece_number(&w.pieces[number]) == number);
    }
}

static void a_join_has_a_code(void)
{
    static const char digits[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    char code[WATTLE_NODE_CODE_BYTES];
    uint8_t bits[16];

    renew();
    REQUIRE(wattle_node_join_code(&w.node, code) == WATTLE_ERR_KEY && code[0] == '\0');
    while (!w.decoded) {
        announce();
    }
    reboot();
    REQUIRE(wattle_node_id(&w.node) == 0 && seal_result() == WATTLE_ERR_STORE);
    REQUIRE(wattle_node_join_code(&w.node, code) == WATTLE_OK && code[4] == '-' && code[9] == '\0');
    wattle_node_gateway_derive(bits, w.roots[0], LABEL_CODE, 0);
    for (int i = 0; i < 8; i++) {
        REQUIRE(code[i + i / 4] == digits[wattle_load64_be(bits) >> (59 - 5 * i) & 31]);
    }
    finish_announcing();
    REQUIRE(wattle_node_id(&w.node) == NODE_ID && wattle_node_join_code(&w.node, code) == WATTLE_ERR_KEY);
}

static void an_unheard_node_renews(void)
{
    provision();
    repeat(wake, 130);
    REQUIRE(!(w.latest.bytes[0] & FRAME_ASK) && wattle_node_due(&w.node) == 0);
    renew();
    finish_announcing();
    for (int sleeps = 1; sleeps >= 0; sleeps--) {
        for (int frames = 1; frames <= 3 * 64 + 128; frames++) {
            int silence = frames <= 3 * 64 ? (frames - 1) % 64 + 1 : frames - 3 * 64;

            REQUIRE(wattle_node_due(&w.node) == 0);
            sleeps ? wake() : send_reading();
            REQUIRE(!!(w.latest.bytes[0] & FRAME_ASK) == (silence >= 64 && silence % 4 == 0));
            if (frames <= 3 * 64 && silence == 64) {
                command(0);
            }
        }
        repeat(reboot, sleeps);
        REQUIRE(announce() && w.piece_count == 1);
        finish_announcing();
    }
}

int main(int argc, char **argv)
{
#define CHECK(name)                                                                                          \
    {                                                                                                        \
#name, name                                                                                          \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } checks[] = {
        CHECK(readings_have_any_length),
        CHECK(only_frames_use_stages),
        CHECK(every_stage_opens),
        CHECK(an_awake_node_seldom_writes),
        CHECK(a_wake_writes_little_and_evenly),
        CHECK(ram_may_be_lost_between_any_calls),
        CHECK(a_poll_stays_due_until_it_is_sent),
        CHECK(kept_ram_resumes_without_a_write),
        CHECK(kept_ram_must_agree_with_the_store),
        CHECK(worn_slots_are_passed_over),
        CHECK(a_write_must_be_kept),
        CHECK(decay_loses_nothing),
        CHECK(flash_leaps_over_spoilt_slots),
        CHECK(a_torn_record_never_outranks_a_later_one),
        CHECK(endless_cuts_do_not_jam_it),
        CHECK(a_bad_store_or_identity_changes_nothing),
        CHECK(missing_parts_give_errors),
        CHECK(a_captured_store_opens_no_earlier_reading),
        CHECK(a_sessions_first_reading_leaves_no_root),
        CHECK(forgetting_leaves_no_key),
        CHECK(commands_come_in_order_and_once),
        CHECK(a_reply_answers_one_of_four_frames),
        CHECK(a_forged_reply_changes_nothing),
        CHECK(a_short_buffer_keeps_the_command),
        CHECK(the_old_session_serves_until_confirmed),
        CHECK(coins_need_the_store_and_the_entropy),
        CHECK(coins_never_meet_a_second_key),
        CHECK(any_pieces_will_do),
        CHECK(several_pieces_come_from_one_pass),
        CHECK(unanswered_announcing_backs_off),
        CHECK(reboots_waste_no_early_piece),
        CHECK(a_join_has_a_code),
        CHECK(an_unheard_node_renews),
    };

    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        if (argc == 3 && strcmp(argv[1], checks[i].name) == 0) {
            world_init(find_geometry(argv[2]));
            checks[i].run();
            REQUIRE(w.medium.illegal == 0);
            return 0;
        }
    }
    return 2;
}
