/* What the node promises of joining and renewal. */
#include "promises.h"

PROMISE(the_old_session_serves_until_confirmed)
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

PROMISE(coins_need_the_store_and_the_entropy)
{
    REQUIRE(memcmp(coins_of(0, 1).bytes, coins_of(0, 1).bytes, 16) == 0);
    REQUIRE(memcmp(coins_of(0, 1).bytes, coins_of(0, 2).bytes, 16) != 0);
    REQUIRE(memcmp(coins_of(1, 1).bytes, coins_of(1, 1).bytes, 16) != 0);
}

PROMISE(coins_never_meet_a_second_key)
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

PROMISE(any_pieces_will_do)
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

PROMISE(several_pieces_come_from_one_pass)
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

PROMISE(unanswered_announcing_backs_off)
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

PROMISE(reboots_waste_no_early_piece)
{
    provision();
    renew();
    for (unsigned number = 0; number < 128; number++) {
        repeat(reboot, number % 3 == 0);
        REQUIRE(announce() && piece_number(&w.pieces[number]) == number);
    }
}

PROMISE(a_join_has_a_code)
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

PROMISE(an_unheard_node_renews)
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
