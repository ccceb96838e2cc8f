#include "ntru_product.h"

#include <string.h>

#include "ntru_secret.h"

/* The bytes of `count` coefficients. */
WATTLE_INLINE uint16_t packed_len(uint16_t count)
{
    return (uint16_t)(count * NTRU_Q_BITS + 7u) / 8;
}

void wattle_ntru_load(wattle_ntru_call *call, wattle_u16 *out, const wattle_source *source, uint8_t offset,
                      uint16_t at, uint16_t count)
{
    const uint8_t *bytes = wattle_in_memory(source);
    size_t start = offset + (size_t)(at / 8) * NTRU_Q_BITS;
    uint8_t groups = (uint8_t)(count / 8);

    if (bytes != NULL && groups != 0) {
        wattle_ntru_unpack(out, bytes + start, groups);
        out += 8 * groups;
        start += (size_t)groups * NTRU_Q_BITS;
        count %= 8;
        if (count == 0) {
            return;
        }
    }
    /* Read into the end of the output, where zeros fill the last group. */
    groups = (uint8_t)((count + 7u) / 8);
    wattle_wipe(out + 8 * groups - 8, 8 * sizeof *out);
    uint8_t *packed = (uint8_t *)out + (8 * sizeof *out - NTRU_Q_BITS) * groups;
    wattle_ntru_read(call, source, packed, start, packed_len(count));
    wattle_ntru_unpack(out, packed, groups);
}

void wattle_ntru_trim(const wattle_ntru_call *call, wattle_u16 *poly)
{
    const uint16_t n = call->set.n;

    wattle_wipe(poly + n, (0u - n) % NTRU_GROUP * sizeof *poly);
}

void wattle_ntru_store(const wattle_ntru_call *call, uint8_t *out)
{
    const uint8_t groups = (uint8_t)(call->set.n / 8);
    const size_t whole = (size_t)groups * NTRU_Q_BITS;
    wattle_u16 *last = call->poly + 8 * groups; /* N is odd, so this group is not whole */

    wattle_ntru_pack(out, call->poly, groups);
    wattle_ntru_pack((uint8_t *)last, last, 1);
    memcpy(out + whole, last, call->set.sizes.of[WATTLE_CIPHERTEXT_BYTES] - whole);
}

#if WATTLE_NTRU_EXPANDS_
void wattle_ntru_multiply(wattle_ntru_call *call, const wattle_source *source, uint8_t offset)
{
    wattle_ntru_load(call, call->spare, source, offset, 0, call->set.n);
    wattle_wipe(call->poly, WATTLE_NTRU_RESULT_(call->set.n));
    wattle_ntru_add_secret_product(call, call->poly);
    wattle_ntru_trim(call, call->poly);
}
#else
/* call->poly = (P1 * P2 + P3) * a, or P1 * a. */
void wattle_ntru_multiply(wattle_ntru_call *call, const wattle_source *source, uint8_t offset)
{
    const uint8_t *d = call->set.d;
    const wattle_u16 *factor = call->list;
    uint8_t how = 0;

#if WATTLE_NTRU_COPIES_ == 1
    /* There is room for two polynomials only, so a is unpacked twice. */
    if (wattle_ntru_product_form(&call->set)) {
        wattle_ntru_load(call, call->poly, source, offset, 0, call->set.n);
        wattle_ntru_factor_product(call, call->spare, call->poly, factor, *d, 0);
        factor += 2 * *d++;
        wattle_ntru_factor_product(call, call->poly, call->spare, factor, *d, 0);
        factor += 2 * *d++;
        how = NTRU_ADD;
    }
    wattle_ntru_load(call, call->spare, source, offset, 0, call->set.n);
    wattle_ntru_factor_product(call, call->poly, call->spare, factor, *d, how);
#else
    wattle_u16 *operand = call->spare;

    /* P1 * a waits in the second half of call->poly. Its own second copy then runs on over a. */
    wattle_ntru_load(call, operand, source, offset, 0, call->set.n);
    if (wattle_ntru_product_form(&call->set)) {
        wattle_u16 *middle = call->poly + WATTLE_NTRU_OPERAND_(call->set.n) / 4;

        wattle_ntru_factor_product(call, middle, operand, factor, *d, 0);
        factor += 2 * *d++;
        wattle_ntru_factor_product(call, call->poly, operand, factor + 2 * d[0], d[1], NTRU_SAME_OPERAND);
        operand = middle;
        how = NTRU_ADD;
    }
    wattle_ntru_factor_product(call, call->poly, operand, factor, *d, how);
#endif
    wattle_ntru_trim(call, call->poly);
}
#endif
