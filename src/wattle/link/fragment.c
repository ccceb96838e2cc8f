#include "fragment.h"

#include <string.h>

#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/spills.h"
#include "../sym/drbg.h"
#include "../sym/siphash.h"

void wattle_fragment_key(uint8_t mac_key[FRAGMENT_MAC_KEY_BYTES], const uint8_t psk[WATTLE_LINK_PSK_BYTES])
{
    wattle_drbg drbg;

    wattle_drbg_init(&drbg, psk);
    wattle_drbg_fill(&drbg, mac_key, FRAGMENT_MAC_KEY_BYTES);
    wattle_wipe(&drbg, sizeof drbg);
}

static void authenticate(uint8_t mac[FRAGMENT_MAC_BYTES], const uint8_t *mac_key, const uint8_t *data,
                         size_t len)
{
    uint8_t hash[8];

    wattle_siphash(hash, data, len, mac_key);
    memcpy(mac, hash, FRAGMENT_MAC_BYTES);
    wattle_wipe(hash, sizeof hash);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
}

void wattle_fragment_begin(wattle_fragmenter *out, const wattle_link *link, uint8_t *frame)
{
    out->config = link->config;
    out->frame = frame;
    out->len = FRAGMENT_HEADER_BYTES;
    frame[0] = FRAME_FRAGMENT;
    memcpy(frame + 1, link->address, LINK_ADDRESS_BYTES);
    frame[FRAGMENT_NUMBER] = 0; /* the longest `enc` takes 104 of the smallest frames */
}

int wattle_fragment_flush(wattle_fragmenter *out)
{
    size_t len = out->len;

    if (len == FRAGMENT_HEADER_BYTES) {
        return WATTLE_OK;
    }
    authenticate(out->frame + len, out->mac_key, out->frame, len);
    WATTLE_DECLASSIFY(out->frame, len + FRAGMENT_MAC_BYTES); /* it goes on the air */
    WATTLE_TRY(wattle_write(&out->config->frames, out->frame, len + FRAGMENT_MAC_BYTES));
    out->frame[FRAGMENT_NUMBER]++;
    out->len = FRAGMENT_HEADER_BYTES;
    return WATTLE_OK;
}

int wattle_fragment_write(void *fragmenter, const uint8_t *data, size_t len)
{
    wattle_fragmenter *out = fragmenter;
    size_t full = out->config->frame_bytes - FRAGMENT_MAC_BYTES;

    /* A piece that fills no frame counts as a heartbeat, since the KEM may rely on it as one. */
    if (len < full - out->len) {
        WATTLE_TRY(wattle_heartbeat(&out->config->frames));
    }
    //@ split out->len;
    /*@ loop invariant len <= \at(len, Pre) && data + len == \at(data + len, Pre);
        loop invariant FRAGMENT_HEADER_BYTES <= out->len <= full;
        loop assigns data, len, out->len, out->frame[0 .. out->config->frame_bytes - 1]; */
    while (len != 0) {
        size_t piece = len < full - out->len ? len : full - out->len;

        memcpy(out->frame + out->len, data, piece);
        out->len += piece;
        data += piece;
        len -= piece;
        if (out->len == full) {
            WATTLE_TRY(wattle_fragment_flush(out));
        }
    }
    return WATTLE_OK;
}

int wattle_link_check_fragment(const uint8_t psk[WATTLE_LINK_PSK_BYTES], const uint8_t *frame, size_t len)
{
    uint8_t mac_key[FRAGMENT_MAC_KEY_BYTES];
    uint8_t mac[FRAGMENT_MAC_BYTES];

    if (len <= FRAGMENT_HEADER_BYTES + FRAGMENT_MAC_BYTES || frame[0] != FRAME_FRAGMENT) {
        return WATTLE_ERR_DECRYPT;
    }
    len -= FRAGMENT_MAC_BYTES;
    wattle_fragment_key(mac_key, psk);
    authenticate(mac, mac_key, frame, len);
    uint8_t wrong = wattle_ct_differ(mac, frame + len, sizeof mac);
    WATTLE_DECLASSIFY(&wrong, sizeof wrong); /* it is the result */
    wattle_wipe(mac_key, sizeof mac_key);
    wattle_wipe(mac, sizeof mac);
    return wrong ? WATTLE_ERR_DECRYPT : WATTLE_OK;
}
