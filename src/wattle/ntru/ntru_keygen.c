/* h = 3g / f, where f = 1 + 3F.
 *
 * f is inverted modulo 2 only, and h is then lifted one bit at a time (Newton's iteration with that inverse
 * held fixed). Each of the eleven steps is one product of packed bits and one by the sparse F, so no two
 * dense polynomials modulo q are ever multiplied.
 */
#include <string.h>

#include "../core/bits.h"
#include "ntru_binary.h"
#include "ntru_product.h"
#include "ntru_sves.h"

/* Keygen's own regions of the workspace. */
typedef struct {
    wattle_limb *inverse; /* of f, modulo 2 */
    wattle_limb *bits;    /* three binary polynomials */
    wattle_u16 *h;        /* call->poly, unless product form needs that for P1 times the operand */
} keygen_room;

/* h += F * call->spare. */
static void add_product(wattle_ntru_call *call, wattle_u16 *h)
{
#if WATTLE_NTRU_EXPANDS_
    wattle_ntru_add_secret_product(call, h);
#else
    const uint8_t *d = call->set.d;

    if (wattle_ntru_product_form(&call->set)) {
        const wattle_u16 *second = call->list + 2 * d[0], *third = second + 2 * d[1];

        wattle_ntru_factor_product(call, call->poly, call->spare, call->list, d[0], 0);
        wattle_ntru_factor_product(call, h, call->spare, third, d[2], NTRU_ADD | NTRU_SAME_OPERAND);
        wattle_ntru_factor_product(call, h, call->poly, second, d[1], NTRU_ADD);
    } else {
        wattle_ntru_factor_product(call, h, call->spare, call->list, d[0], NTRU_ADD);
    }
#endif
}

/* Draw a seed, and hash it for sampling. */
static int draw_seed(wattle_ntru_call *call, const wattle_rng *rng)
{
    uint8_t *drawn = wattle_ntru_seed_data(call), len = (uint8_t)(2 * call->set.trunc_bytes);

    WATTLE_TRY(wattle_draw(rng, drawn, len));
    wattle_ntru_hash(call, wattle_ntru_seed(call), drawn, len, 0);
    return WATTLE_OK;
}

/* call->list = F, and its inverse. Returns the mask: both exist. */
static uint8_t make_f(wattle_ntru_call *call, const keygen_room *room)
{
    const uint16_t n = call->set.n;
    uint8_t sampled = wattle_ntru_sample(call);

    /* (1 + F) / x^2, which the inversion multiplies by x^2 again. */
    wattle_wipe(call->spare, 2 * (size_t)n);
    wattle_wipe(room->h, WATTLE_NTRU_RESULT_(n));
    call->spare[n - 2] = room->h[n - 2] = 1;
    add_product(call, room->h);
    wattle_ntru_slice(room->bits, room->h, n, 1);
    return sampled & wattle_ntru_invert(room->inverse, room->bits, n);
}

/* h = 3g. Returns the mask: the hashes sufficed. */
static uint8_t make_g(wattle_ntru_call *call, const keygen_room *room)
{
    const uint16_t n = call->set.n, dg = call->set.dg;
    wattle_ntru_indices indices;

    wattle_ntru_indices_init(call, &indices);
    indices.list = call->spare;
    indices.full = (uint16_t)(2 * dg + 1);
    indices.second = indices.third = NTRU_NO_FACTOR;
    uint8_t sampled = wattle_ntru_draw_indices(call, &indices, call->set.g_calls);

    wattle_wipe(room->h, WATTLE_NTRU_RESULT_(n));
    wattle_ntru_add_at(room->h, n, indices.list, dg + 1u, 3);
    wattle_ntru_add_at(room->h, n, indices.list + dg + 1, dg, -3u & NTRU_Q_MASK);
    return sampled;
}

static int until_sound(uint8_t (*make)(wattle_ntru_call *, const keygen_room *), wattle_ntru_call *call,
                       const keygen_room *room, const wattle_rng *rng)
{
    for (uint8_t tries = 0; tries < NTRU_MOST_TRIES; tries++) {
        WATTLE_TRY(draw_seed(call, rng));
        uint8_t sound = make(call, room);

        WATTLE_DECLASSIFY(&sound, sizeof sound); /* a seed that fails is thrown away */
        if (sound) {
            return WATTLE_OK;
        }
    }
    return WATTLE_ERR_RNG;
}

/* Divide h by f. Below `bit` it holds the quotient so far, and from there on what remains to be divided.
 * The next digit is that bit over f. Taking f * digit from the remainder and adding the digit to the quotient
 * comes to h -= 3F * digit. */
static void divide(wattle_ntru_call *call, const keygen_room *room)
{
    const uint16_t n = call->set.n;

    for (uint16_t bit = 1; bit <= NTRU_Q_MASK; bit *= 2) {
        wattle_ntru_slice(room->bits, room->h, n, bit);
        wattle_ntru_binary_product(room->bits, room->inverse, (wattle_limb *)call->spare, n);
        wattle_ntru_spread(call->spare, room->bits, n, (-3u * bit) & NTRU_Q_MASK);
        add_product(call, room->h);
    }
}

static void write_trits(wattle_ntru_call *call, uint8_t *out)
{
    const wattle_ntru_set *set = &call->set;
    wattle_u16 *trits = call->spare;

    wattle_wipe(trits, WATTLE_NTRU_OPERAND_(set->n));
    wattle_ntru_add_at(trits, set->n, call->list, set->d[0], 1);
    wattle_ntru_add_at(trits, set->n, call->list + set->d[0], set->d[0], 2);
    for (uint16_t i = 0; i < set->trit_bytes; i++, trits += 5) {
        uint16_t byte = 0;

        for (uint8_t k = 5; k-- != 0;) {
            byte = (uint16_t)(wattle_ct_scale(byte, 3) + trits[k]);
        }
        out[i] = (uint8_t)byte;
    }
}

static int generate(wattle_ntru_call *call, uint8_t *pk, uint8_t *sk, const wattle_rng *rng)
{
    const wattle_ntru_set *set = &call->set;
    const size_t pk_len = set->sizes.of[WATTLE_PUBLIC_KEY_BYTES];
    uint8_t *own = wattle_ntru_past_list(call);
    keygen_room room = {(wattle_limb *)own, (wattle_limb *)(own + WATTLE_NTRU_BITS_(set->n)), call->poly};

    if (WATTLE_NTRU_IN_STAGES_(wattle_ntru_product_form(set))) {
        room.h = (wattle_u16 *)(own + 4 * WATTLE_NTRU_BITS_(set->n));
    }
    WATTLE_TRY(until_sound(make_f, call, &room, rng));
    WATTLE_TRY(until_sound(make_g, call, &room, rng));
    divide(call, &room);

    call->poly = room.h;
    wattle_ntru_trim(call, call->poly);
    pk[0] = NTRU_TAG_PUBLIC;
    memcpy(pk + 1, set->oid, sizeof set->oid);
    wattle_ntru_store(call, pk + NTRU_HEADER_BYTES);
    WATTLE_DECLASSIFY(pk, pk_len); /* the public key */

    memcpy(sk, pk, pk_len);
    sk[0] = NTRU_TAG_PRIVATE;
    if (set->sizes.of[WATTLE_PRIVATE_KEY_BYTES] == pk_len + set->index_bytes) {
        wattle_bits_pack(sk + pk_len, set->index_bits, call->list, set->terms);
    } else {
        write_trits(call, sk + pk_len);
    }
    return WATTLE_OK;
}

int wattle_ntru_keygen(const wattle_ntru_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk, size_t sk_cap,
                       const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_ntru_call call;
    const size_t *sizes = call.set.sizes.of;

    WATTLE_TRY(wattle_ntru_open(&call, set, WATTLE_KEYGEN_WORK, work, work_len));
    if (pk_cap < sizes[WATTLE_PUBLIC_KEY_BYTES] || sk_cap < sizes[WATTLE_PRIVATE_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    int result = generate(&call, pk, sk, rng);
    wattle_ntru_close(&call, WATTLE_KEYGEN_WORK);
    return result;
}
