#include "world.h"

#include "wattle/core/bytes.h"
#include "wattle/core/crc32.h"
#include "wattle/core/io.h"
#include "wattle/mlkem/mlkem.h"
#include "wattle/node/node_gateway.h"

#define ENC_BYTES WATTLE_MLKEM512_CIPHERTEXT_BYTES
#define WIDTH     (FRAME_BYTES - 16)
#define NEEDED    ((ENC_BYTES + 16 + WIDTH - 1) / WIDTH)

enum { RENEWAL = 2, PSK = 3, GREETING = 4 };

world w;
wattle_link_gateway gateway_keys[2];

static uint8_t public_keys[2][WATTLE_MLKEM512_PUBLIC_KEY_BYTES];
static uint8_t private_keys[2][WATTLE_MLKEM512_PRIVATE_KEY_BYTES];
static WATTLE_WORKSPACE(work, 16384);

static void fill_randomly(void *out, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        ((uint8_t *)out)[i] = (uint8_t)chance(256);
    }
}

static int draw_entropy(void *unused, uint8_t *out, size_t len)
{
    (void)unused;
    memset(out, 0, len);
    fill_randomly(out, w.gives_entropy ? len : 0);
    return 0;
}

static int count_heartbeat(void *unused, const uint8_t *data, size_t len)
{
    (void)unused;
    REQUIRE(data != NULL && len == 0);
    w.heartbeats++;
    return 0;
}

void world_init(const geometry *shape)
{
    for (int i = 0; i < 2; i++) {
        const uint8_t seed[WATTLE_MLKEM_SEED_BYTES] = {(uint8_t)i};

        REQUIRE(wattle_mlkem_keygen_from_seed(&wattle_mlkem512, public_keys[i], sizeof *public_keys,
                                              private_keys[i], sizeof *private_keys, seed, work,
                                              sizeof work) == WATTLE_OK);
        gateway_keys[i] = (wattle_link_gateway){&wattle_hpke_mlkem512_sender,
                                                &wattle_hpke_shake256,
                                                {wattle_ram_read, public_keys[i], sizeof *public_keys}};
    }
    memset(&w, 0, sizeof w);
    w.config.storage = medium_init(&w.medium, shape);
    w.config.gateway = &gateway_keys[0];
    w.config.entropy.fill = draw_entropy;
    w.config.heartbeat.write = count_heartbeat;
    w.config.frame_bytes = FRAME_BYTES;
    w.gives_entropy = 1;
    reboot();
}

void reboot(void)
{
    unsigned long writes = w.medium.writes + w.medium.erased;
    long cut_in = w.medium.dead ? NO_CUT : w.medium.cut_in;

    medium_power_on(&w.medium);
    w.medium.cut_in = cut_in;
    fill_randomly(&w.node, sizeof w.node);
    REQUIRE(wattle_node_begin(&w.node, &w.config) == WATTLE_OK);
    REQUIRE(w.medium.writes + w.medium.erased == writes);
    REQUIRE(!w.has_identity || wattle_node_id(&w.node) == NODE_ID);
}

void make_identity(uint8_t identity[WATTLE_NODE_IDENTITY_BYTES], const uint8_t root[16])
{
    wattle_store32_be(identity, 0xb9000000 | NODE_ID);
    memcpy(identity + 4, root, 16);
    wattle_store32_be(identity + 20, wattle_crc32(0, identity, 20));
}

static void add_session(const uint8_t root[16], int first)
{
    REQUIRE(w.sessions < MOST_SESSIONS);
    memcpy(w.roots[w.sessions++], root, 16);
    if (first) {
        wattle_node_gateway_derive(w.renewal_key, root, RENEWAL, 0);
    }
}

void provision(void)
{
    static const uint8_t root[16] = "the first root!";
    uint8_t identity[WATTLE_NODE_IDENTITY_BYTES];

    if (w.sessions == 0) {
        add_session(root, 1);
    }
    make_identity(identity, root);
    int result = wattle_node_provision(&w.config.storage, identity, sizeof identity);
    if (!w.medium.dead) {
        REQUIRE(result == WATTLE_OK);
        w.has_identity = 1;
        reboot();
    }
}

uint32_t counter_of(const frame *uplink)
{
    return wattle_load32_be(uplink->bytes + 4);
}

/* Counters only rise, so no key meets a nonce twice, and every frame opens. */
static void hear(const frame *sent, int result, uint8_t *text)
{
    uint8_t memo[WATTLE_NODE_MEMO_BYTES] = {0};
    int session = w.sessions - 1;

    REQUIRE(result == WATTLE_OK);
    REQUIRE(counter_of(sent) > w.counter);
    while (wattle_node_gateway_open(text, w.roots[session], memo, sent->bytes, sent->len) != WATTLE_OK) {
        REQUIRE(session-- > w.session);
    }
    w.session = session;
    w.latest = *sent;
    w.counter = counter_of(sent);
    w.has_identity = 1;
    memcpy(w.stage_key, memo + 4, 16);
}

void send_reading(void)
{
    uint8_t reading[9], opened[sizeof reading];
    frame sent;

    fill_randomly(reading, sizeof reading);
    int result = wattle_node_seal(&w.node, sent.bytes, sizeof sent.bytes, &sent.len, reading, sizeof reading);
    if (!w.medium.dead) {
        hear(&sent, result, opened);
        REQUIRE(sent.len == sizeof reading + 16 && memcmp(reading, opened, sizeof reading) == 0);
    }
}

void send_poll(void)
{
    uint8_t number[4];
    frame sent;
    int result = wattle_node_poll(&w.node, sent.bytes, sizeof sent.bytes, &sent.len);

    if (!w.medium.dead) {
        hear(&sent, result, number);
        REQUIRE(sent.len == WATTLE_NODE_POLL_BYTES && (sent.bytes[0] & 1) &&
                wattle_load32_be(number) >= w.handed);
    }
}

void wake(void)
{
    reboot();
    send_reading();
}

static frame answer(uint8_t type, uint32_t counter, uint32_t number, size_t len, const uint8_t *root)
{
    frame reply = {{type}, len + 24};

    wattle_store32_be(reply.bytes + 1, counter);
    fill_randomly(reply.bytes + 5, 7);
    wattle_store32_be(reply.bytes + 12, number);
    memset(reply.bytes + 16, (uint8_t)number, len);
    REQUIRE(wattle_node_gateway_reply(reply.bytes, reply.len, root) == WATTLE_OK);
    return reply;
}

frame reply_to(const frame *uplink, uint32_t number)
{
    return answer(0xb0, counter_of(uplink), number, number != 0 ? 5 : 0, w.roots[w.session]);
}

frame confirmation(void)
{
    const frame *piece = &w.pieces[w.piece_count - 1];
    uint32_t counter = piece->bytes[0] >> 4 == 9 ? counter_of(piece) - 256 : piece->bytes[7];

    REQUIRE(w.decoded);
    return answer(0xb1, counter, NODE_ID, 0, w.roots[w.sessions - 1]);
}

int deliver(const frame *reply)
{
    uint8_t command[5];
    size_t len = 99;
    int result = wattle_node_open(&w.node, command, sizeof command, &len, reply->bytes, reply->len);

    if (w.medium.dead) {
        return 0;
    }
    REQUIRE(result == WATTLE_OK);
    if (len != 0) {
        uint32_t number = wattle_load32_be(reply->bytes + 12);

        REQUIRE(len == 5 && command[0] == (uint8_t)number && command[4] == (uint8_t)number);
        REQUIRE(number > w.handed);
        w.handed = number;
    }
    return len != 0;
}

void renew(void)
{
    int result = wattle_node_renew(&w.node);

    REQUIRE(w.medium.dead || result == WATTLE_OK);
}

int decode(uint8_t root[16], const frame *pieces, int count)
{
    static uint8_t joined[MOST_PIECES * FRAME_BYTES], message[sizeof joined];
    uint8_t info[18] = "wattle-node", psk[32], greeting[16];
    size_t renewing = pieces->bytes[0] >> 4 == 9;
    const wattle_hpke_inputs inputs = {info, sizeof info, psk, 32 * renewing, info + 12, 3 * renewing};
    wattle_hpke_exporter exporter;
    wattle_hpke hpke;

    for (int i = 0; i < count; i++) {
        memcpy(joined + i * FRAME_BYTES, pieces[i].bytes, FRAME_BYTES);
    }
    memcpy(info + 11, pieces->bytes, 7);
    info[11] &= 0xf0;
    wattle_node_gateway_derive(psk, w.renewal_key, PSK, 0);
    wattle_node_gateway_derive(psk + 16, w.renewal_key, PSK, 1);
    REQUIRE(wattle_node_gateway_decode(message, joined, (size_t)count, FRAME_BYTES) == WATTLE_OK);
    REQUIRE(wattle_hpke_decap(&wattle_hpke_mlkem512_recipient, &hpke, message, ENC_BYTES,
                              private_keys[w.config.gateway - gateway_keys], sizeof *private_keys, work,
                              sizeof work) == WATTLE_OK);
    REQUIRE(wattle_hpke_schedule(&wattle_hpke_shake256, &hpke, &exporter, &inputs, work, sizeof work) ==
            WATTLE_OK);
    REQUIRE(wattle_hpke_export(&wattle_hpke_shake256, &exporter, root, 16, NULL, 0, work, sizeof work) ==
            WATTLE_OK);
    wattle_node_gateway_derive(greeting, root, GREETING, 0);
    return memcmp(greeting, message + ENC_BYTES, 16) == 0;
}

static void hear_piece(const frame *piece)
{
    uint8_t root[16];
    int renewing = piece->bytes[0] >> 4 == 9;

    REQUIRE(piece->len == FRAME_BYTES);
    if (w.piece_count != 0 && memcmp(piece->bytes + 1, w.pieces[0].bytes + 1, 6) != 0) {
        REQUIRE(!renewing || w.pieces[0].bytes[0] >> 4 != 9 ||
                counter_of(piece) >> 8 > counter_of(w.pieces) >> 8);
        w.piece_count = w.decoded = 0;
    }
    REQUIRE(!renewing ||
            wattle_node_gateway_check_piece(w.renewal_key, piece->bytes, piece->len) == WATTLE_OK);
    for (int i = 0; i < w.piece_count; i++) {
        if (w.pieces[i].bytes[7] == piece->bytes[7]) { /* one nonce, one text */
            REQUIRE(memcmp(w.pieces[i].bytes + 8, piece->bytes + 8, WIDTH) == 0);
            return;
        }
    }
    w.pieces[w.piece_count++] = *piece;
    if (w.piece_count == NEEDED) {
        REQUIRE(decode(root, w.pieces, NEEDED));
        REQUIRE(renewing || wattle_node_gateway_check_piece(root, piece->bytes, piece->len) == WATTLE_OK);
        add_session(root, !renewing);
        w.decoded = 1;
    }
}

int announce(void)
{
    frame piece;
    int result = wattle_node_announce(&w.node, piece.bytes, sizeof piece.bytes, &piece.len, work,
                                      WATTLE_NODE_WORK(WATTLE_MLKEM512_ENCAPS_WORK));

    if (w.medium.dead) {
        return 0;
    }
    REQUIRE(result == WATTLE_OK);
    if (piece.len != 0) {
        hear_piece(&piece);
    }
    return piece.len != 0;
}

void finish_announcing(void)
{
    int calls = 0;

    do {
        announce();
        REQUIRE(++calls < 5000);
    } while (!w.decoded);
    frame confirmed = confirmation();
    REQUIRE(!deliver(&confirmed));
}
