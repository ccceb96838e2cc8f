/* A device's store, with any content.
 *
 *     input    which checks to mend 1 | the store
 *
 * Bit 0 of the first byte mends the header's check and bit i that of record i - 1, or few inputs would pass
 * one. Beyond the sanitizers: a store either refuses without a write, or gives rising sessions with new coins
 * and keeps its identity; and only a blank one can be provisioned.
 */
#include "fuzz.h"
#include "wattle/core/bytes.h"
#include "wattle/link/store.h"

typedef struct {
    uint8_t *bytes;
    size_t writes;
} medium;

static int read_medium(void *ctx, uint8_t *out, size_t offset, size_t len)
{
    memcpy(out, ((medium *)ctx)->bytes + offset, len);
    return 0;
}

static int write_medium(void *ctx, const uint8_t *data, size_t offset, size_t len)
{
    medium *memory = ctx;

    memcpy(memory->bytes + offset, data, len);
    memory->writes++;
    return 0;
}

static void mend(uint8_t which, uint8_t *bytes, size_t len)
{
    const size_t header = sizeof(wattle_store_header) - STORE_CHECK_BYTES;
    const size_t record = sizeof(wattle_store_record) - STORE_CHECK_BYTES;

    if ((which & 1) && len >= WATTLE_STORE_BYTES(0)) {
        wattle_store32_be(bytes + header, wattle_crc32(0, bytes, header));
    }
    for (size_t i = 1; i < 8 && WATTLE_STORE_BYTES(i) <= len; i++) {
        uint8_t *start = bytes + WATTLE_STORE_BYTES(i - 1);

        if (which >> i & 1) {
            wattle_store32_be(start + record, wattle_crc32(wattle_load32_be(bytes + header), start, record));
        }
    }
}

static void start_sessions(const wattle_link_config *config, uint32_t id)
{
    const medium *memory = config->store.ctx;
    wattle_link before, link;
    wattle_store_scratch scratch;

    wattle_link_init(&before, config);
    for (int boot = 0; boot < 3; boot++) {
        size_t writes = memory->writes;

        wattle_link_init(&link, config);
        int result = wattle_store_advance(&link, &scratch);
        if (result != WATTLE_OK) {
            REQUIRE(result == (id == 0 ? WATTLE_ERR_STORE : WATTLE_ERR_LIMIT) && memory->writes == writes);
            return;
        }
        REQUIRE(id != 0 && wattle_load24_be(link.address) == id);
        REQUIRE(memcmp(link.address, before.address, sizeof link.address) > 0);
        REQUIRE(memcmp(link.coins, before.coins, sizeof link.coins) != 0);
        before = link;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t len)
{
    static const uint8_t psk[WATTLE_LINK_PSK_BYTES] = {1}, seed[WATTLE_LINK_SEED_BYTES] = {2};

    if (len-- == 0) {
        return 0;
    }
    medium memory = {exact(input + 1, len), 0};
    const wattle_link_config config = {.store = {read_medium, write_medium, &memory, len}};
    uint32_t id;
    int blank = len >= WATTLE_STORE_BYTES(2);

    mend(input[0], memory.bytes, len);
    for (size_t i = 0; i < len; i++) {
        blank &= memory.bytes[i] == 0x00 || memory.bytes[i] == 0xff;
    }
    int result = wattle_store_id(&config.store, &id);
    REQUIRE(result == WATTLE_OK ? blank == (id == 0) : result == WATTLE_ERR_STORE && !blank && id == 0);
    if (wattle_store_provision(&config.store, 7, psk, seed) == WATTLE_OK) {
        REQUIRE(blank && wattle_store_id(&config.store, &id) == WATTLE_OK && id == 7);
    } else {
        REQUIRE(memory.writes == 0 && !blank);
    }
    start_sessions(&config, id);
    free(memory.bytes);
    return 0;
}
