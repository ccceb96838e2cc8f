#include "ntru_call.h"

#include <string.h>

size_t wattle_ntru_size(const wattle_ntru_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}

int wattle_ntru_open(wattle_ntru_call *call, const wattle_ntru_set *set, wattle_size need, void *work,
                     size_t work_len)
{
    WATTLE_TRY(wattle_set_open(&call->set, set, sizeof call->set, need, work, work_len));
    uint16_t n = call->set.n;

    call->status = WATTLE_OK;
    call->heartbeat = NULL;
    call->salt = work;
    call->poly = (wattle_u16 *)work + WATTLE_NTRU_SALT_ / 2;
    if (need == WATTLE_STREAM_WORK && work_len < call->set.sizes.of[WATTLE_ENCRYPT_WORK]) {
        call->spare = NULL;
        call->list = call->poly + WATTLE_NTRU_RESULT_(n) / 2;
    } else {
        call->spare = call->poly + WATTLE_NTRU_POLY_(n, wattle_ntru_product_form(&call->set)) / 2;
        call->list = call->spare + WATTLE_NTRU_SPARE_(n) / 2;
    }
    call->mask = (uint8_t *)call->poly + WATTLE_NTRU_LIVE_(n);
    return WATTLE_OK;
}

void wattle_ntru_read(wattle_ntru_call *call, const wattle_source *source, uint8_t *out, size_t offset,
                      size_t len)
{
    if (call->status == WATTLE_OK) {
        call->status = wattle_read(source, out, offset, len);
    }
}

void wattle_ntru_heartbeat(wattle_ntru_call *call)
{
    if (call->status == WATTLE_OK && call->heartbeat != NULL) {
        call->status = wattle_heartbeat(call->heartbeat);
    }
}

int wattle_ntru_key_is_of(const wattle_ntru_set *set, const uint8_t *header, uint8_t last)
{
    uint8_t used_bits = (uint8_t)(NTRU_Q_BITS * set->n) & 7; /* never 0, as N is odd */

    return memcmp(header + 1, set->oid, sizeof set->oid) == 0 && (uint8_t)(last << used_bits) == 0;
}
