#include "binding.h"

#if WATTLE_HAS_SYSTEM_RNG
#include <string.h>

#include "../hpke/file_chunks.h"
#include "../link/link.h"
#include "../node/node_gateway.h"

#define ERASED 0xff

const size_t wattle_binding_sizeof_hpke = sizeof(wattle_hpke);
const size_t wattle_binding_sizeof_hpke_exporter = sizeof(wattle_hpke_exporter);
const size_t wattle_binding_sizeof_file_key = sizeof(wattle_file_key);
const size_t wattle_binding_sizeof_node_memo = WATTLE_NODE_MEMO_BYTES;

const wattle_rng wattle_binding_system_rng = {wattle_system_fill, NULL};

int wattle_binding_encap(const wattle_hpke_sender_kem *kem, wattle_hpke *ctx, uint8_t *enc, size_t enc_cap,
                         const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_buffer buffer = {enc, enc_cap, 0};
    const wattle_sink sink = {wattle_buffer_write, &buffer};
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    return wattle_hpke_encap(kem, ctx, &sink, &source, rng, work, work_len);
}

int wattle_binding_schedule(const wattle_hpke_kdf *kdf, wattle_hpke *ctx, wattle_hpke_exporter *exporter,
                            const uint8_t *info, size_t info_len, const uint8_t *psk, size_t psk_len,
                            const uint8_t *psk_id, size_t psk_id_len, void *work, size_t work_len)
{
    const wattle_hpke_inputs inputs = {info, info_len, psk, psk_len, psk_id, psk_id_len};

    return wattle_hpke_schedule(kdf, ctx, exporter, &inputs, work, work_len);
}

static int read_image(void *image, uint8_t *out, size_t offset, size_t len)
{
    return wattle_ram_read(image, out, offset, len);
}

static int write_image(void *image, const uint8_t *data, size_t offset, size_t len)
{
    memcpy((uint8_t *)image + offset, data, len);
    return 0;
}

int wattle_binding_node_image(uint8_t *image, size_t len, const uint8_t *identity, size_t identity_len)
{
    const wattle_storage eeprom = {.read = read_image, .write = write_image, .ctx = image, .len = len};

    memset(image, ERASED, len);
    return wattle_node_provision(&eeprom, identity, identity_len);
}

int wattle_binding_store_image(uint8_t *image, size_t len, uint32_t id, const uint8_t *psk,
                               const uint8_t *seed)
{
    const wattle_store eeprom = {read_image, write_image, image, len};

    memset(image, ERASED, len);
    return wattle_store_provision(&eeprom, id, psk, seed);
}

size_t wattle_binding_store_bytes(size_t records)
{
    return WATTLE_STORE_BYTES(records);
}
#endif
