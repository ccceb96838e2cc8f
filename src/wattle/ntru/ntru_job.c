#include "ntru_job.h"

#include <string.h>

size_t wattle_ntru_size(const wattle_ntru_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}

int wattle_ntru_open(wattle_ntru_job *job, const wattle_ntru_set *set, wattle_size need, void *work,
                     size_t work_len)
{
    WATTLE_TRY(wattle_set_open(&job->set, set, sizeof job->set, need, work, work_len));
    uint16_t n = job->set.n;

    job->status = WATTLE_OK;
    job->beat = NULL;
    job->salt = work;
    job->poly = (wattle_u16 *)work + WATTLE_NTRU_SALT_ / 2;
    if (need == WATTLE_STREAM_WORK && work_len < job->set.sizes.of[WATTLE_ENCRYPT_WORK]) {
        job->spare = NULL;
        job->list = job->poly + WATTLE_NTRU_RESULT_(n) / 2;
    } else {
        job->spare = job->poly + WATTLE_NTRU_POLY_(n, wattle_ntru_product_form(&job->set)) / 2;
        job->list = job->spare + WATTLE_NTRU_SPARE_(n) / 2;
    }
    job->mask = (uint8_t *)job->poly + WATTLE_NTRU_LIVE_(n);
    return WATTLE_OK;
}

void wattle_ntru_read(wattle_ntru_job *job, const wattle_source *source, uint8_t *out, size_t offset,
                      size_t len)
{
    if (job->status == WATTLE_OK) {
        job->status = wattle_read(source, out, offset, len);
    }
}

void wattle_ntru_beat(wattle_ntru_job *job)
{
    if (job->status == WATTLE_OK && job->beat != NULL) {
        job->status = wattle_heartbeat(job->beat);
    }
}

int wattle_ntru_key_is_of(const wattle_ntru_set *set, const uint8_t *header, uint8_t last)
{
    uint8_t used_bits = (uint8_t)(NTRU_Q_BITS * set->n) & 7; /* never 0, as N is odd */

    return memcmp(header + 1, set->oid, sizeof set->oid) == 0 && (uint8_t)(last << used_bits) == 0;
}
