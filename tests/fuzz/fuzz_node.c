/* All that a node and the gateway's calls parse: storage, an identity, a serial line, and frames.
 *
 *     geometry 1 | mend 1 | storage 512 | a serial line
 *
 * Bit i of `mend` gives slot i its right check. Bit 4 gives each frame its right tag or check. */
#include "fuzz.h"
#include "wattle/node/node_gateway.h"
#include "wattle/node/node_record.h"

#define STORAGE_BYTES 512
#define SLOT_BYTES    WATTLE_STORAGE_SLOT_BYTES
#define FRAME_BYTES   64

static wattle_node_config config;

static int write_memory(void *memory, const uint8_t *data, size_t offset, size_t len)
{
    memcpy((uint8_t *)memory + offset, data, len);
    return 0;
}

static int read_memory(void *memory, uint8_t *out, size_t offset, size_t len)
{
    memcpy(out, (uint8_t *)memory + offset, len);
    return 0;
}

static int erase_memory(void *memory, size_t offset)
{
    memset((uint8_t *)memory + offset, 0xff, config.storage.page_bytes);
    return 0;
}

static void mend_frame(uint8_t *frame, size_t len)
{
    wattle_journal journal = {.storage = &config.storage};
    node_record *record = wattle_node_record(&journal);

    if (frame[0] == NODE_IDENTITY && len == WATTLE_NODE_IDENTITY_BYTES) {
        (void)wattle_journal_stamp(frame + 20, frame, 20);
    } else if (len >= WATTLE_NODE_REPLY_OVERHEAD_BYTES && wattle_node_load(record) == WATTLE_OK) {
        if (frame[0] == NODE_CONFIRMATION) {
            REQUIRE(wattle_node_gateway_reply(frame, len, record->root) == WATTLE_OK);
        } else {
            (void)wattle_node_cipher(frame, record->top, frame + 16, len - 24, REPLY_HEADER_BYTES);
        }
    }
}

static void as_the_gateway(const uint8_t *frame, size_t len)
{
    static const uint8_t key[16];
    uint8_t *out = exact(NULL, len < 16 ? 0 : len - 16), memo[WATTLE_NODE_MEMO_BYTES] = {0};

    REQUIRE(wattle_node_gateway_open(out, key, memo, frame, len) == WATTLE_ERR_DECRYPT);
    REQUIRE(wattle_node_gateway_unwrap(out, key, key, frame, len) == WATTLE_ERR_DECRYPT);
    REQUIRE(is_zero(memo, sizeof memo) && (len < 16 || is_zero(out, len - 16)));
    REQUIRE(wattle_node_gateway_check_piece(key, frame, len) == WATTLE_ERR_DECRYPT);
    free(out);
}

static void as_pieces(const uint8_t *data, size_t len, size_t piece_len)
{
    size_t count = len / piece_len;
    uint8_t *pieces = exact(data, count * piece_len), *message = exact(NULL, count * (piece_len - 16));

    if (wattle_node_gateway_decode(message, pieces, count, piece_len) == WATTLE_OK) {
        for (size_t i = 0; i < count; i++) { /* the message must give the pieces back */
            uint8_t sum = 0, *piece = pieces + i * piece_len;

            for (size_t block = 0; block < count; block++) {
                sum = wattle_node_multiply(sum, piece[PIECE_NUMBER]) ^ message[block * (piece_len - 16)];
            }
            REQUIRE(sum == piece[NODE_HEADER_BYTES]);
        }
    }
    free(pieces);
    free(message);
}

static void as_the_node(wattle_node *node, const uint8_t *frame, size_t len)
{
    uint8_t *before = exact(config.storage.ctx, STORAGE_BYTES), *command = exact(NULL, 8);
    uint8_t status[WATTLE_NODE_STATUS_BYTES];
    size_t command_len = 1;
    int opened = wattle_node_open(node, command, 8, &command_len, frame, len);
    int provisioned = wattle_node_cable(node, status, frame, len);

    REQUIRE(command_len == 0 || (opened == WATTLE_OK && command_len == len - 24));
    if (opened != WATTLE_OK && (provisioned != WATTLE_OK || frame[0] != NODE_IDENTITY)) {
        REQUIRE(memcmp(before, config.storage.ctx, STORAGE_BYTES) == 0 && is_zero(command, 8));
    }
    free(before);
    free(command);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t len)
{
    if (len < 2 + STORAGE_BYTES) {
        return 0;
    }
    uint8_t geometry = input[0], mend = input[1], *memory = exact(input + 2, STORAGE_BYTES);
    wattle_slip_reader reader = {exact(NULL, FRAME_BYTES), FRAME_BYTES, 0, 0};
    wattle_node node = {0};
    uint8_t sent[WATTLE_NODE_POLL_BYTES];
    size_t sent_len;

    config.storage = (wattle_storage){read_memory,
                                      write_memory,
                                      geometry & 1 ? erase_memory : NULL,
                                      memory,
                                      STORAGE_BYTES,
                                      (size_t)32 << (geometry >> 1 & 3),
                                      (size_t)1 << (geometry >> 3 & 7)};
    for (size_t i = 0; i < STORAGE_BYTES / SLOT_BYTES; i++) {
        wattle_journal_slot *slot = (wattle_journal_slot *)(memory + i * SLOT_BYTES);

        if ((mend >> i & 1) && slot->length <= JOURNAL_RECORD_BYTES) {
            (void)wattle_journal_stamp(slot->check, &slot->length, 5 + slot->length);
        }
    }
    int begun = wattle_node_begin(&node, &config);
    REQUIRE(begun == WATTLE_OK || begun == WATTLE_ERR_STORE || begun == WATTLE_ERR_SIZE);
    input += 2 + STORAGE_BYTES;
    len -= 2 + STORAGE_BYTES;
    for (size_t i = 0; i < len && i < 400; i++) {
        size_t frame_len = wattle_slip_read(&reader, input[i]);

        if (frame_len != 0) {
            uint8_t *frame = exact(reader.frame, frame_len);

            as_the_gateway(frame, frame_len);
            if (mend & 16) {
                mend_frame(frame, frame_len);
            }
            as_the_node(&node, frame, frame_len);
            free(frame);
        }
    }
    int polled = wattle_node_poll(&node, sent, sizeof sent, &sent_len);
    REQUIRE((polled == WATTLE_OK) == (sent_len != 0) && (begun == WATTLE_OK || polled == begun));
    as_pieces(input, len, 32 + geometry);
    free(reader.frame);
    free(memory);
    return 0;
}
