#include "ntru_product.h"

#include "../core/io.h"
#include "ntru_secret.h"

void wattle_ntru_load(wattle_ntru_job *job, wattle_u16 *out, const wattle_source *source, uint8_t offset,
                      uint16_t at, uint16_t count)
{
    size_t start = offset + (size_t)(at / 8) * NTRU_Q_BITS;
    uint8_t groups = (uint8_t)(count / 8), rest = count % 8;
    size_t len = (size_t)groups * NTRU_Q_BITS;

    if (groups != 0 && source->read == wattle_ram_read) {
        wattle_ntru_unpack(out, (const uint8_t *)source->ctx + start, groups);
    } else if (groups != 0) {
        uint8_t *packed = (uint8_t *)(out + 8 * groups) - len;

        wattle_ntru_read(job, source, packed, start, len);
        wattle_ntru_unpack(out, packed, groups);
    }
    if (rest != 0) {
        uint8_t last[NTRU_Q_BITS] = {0};

        wattle_ntru_read(job, source, last, start + len, (rest * NTRU_Q_BITS + 7u) / 8);
        wattle_ntru_unpack(out + 8 * groups, last, 1);
    }
}

void wattle_ntru_trim(const wattle_ntru_job *job, wattle_u16 *poly)
{
    for (uint16_t i = job->set.n; i % 8 != 0; i++) {
        poly[i] = 0;
    }
}

uint8_t *wattle_ntru_pack_poly(const wattle_ntru_job *job)
{
    uint8_t *packed = (uint8_t *)job->poly;

    wattle_ntru_pack(packed, job->poly, (uint8_t)((job->set.n + 7u) / 8));
    return packed;
}

void wattle_ntru_multiply(wattle_ntru_job *job, const wattle_source *source, uint8_t offset)
{
    const uint8_t *d = job->set.d;
    const wattle_u16 *factor = job->list;
    uint8_t product_form = (uint8_t)wattle_ntru_product_form(&job->set);

    /* (P1 * P2 + P3) * a in two buffers: unpacking a again costs less than a third one would. */
    if (product_form) {
        wattle_ntru_load(job, job->poly, source, offset, 0, job->set.n);
        wattle_ntru_factor_product(job, job->spare, job->poly, factor, *d, 0);
        factor += 2 * *d++;
        wattle_ntru_factor_product(job, job->poly, job->spare, factor, *d, 0);
        factor += 2 * *d++;
    }
    wattle_ntru_load(job, job->spare, source, offset, 0, job->set.n);
    wattle_ntru_factor_product(job, job->poly, job->spare, factor, *d, product_form);
    wattle_ntru_trim(job, job->poly);
}
