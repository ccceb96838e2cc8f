/* Reading NTRU's private key, of any bytes and any length. Each region of the workspace is an object of its
 * own here, so that none can run into the next. */
#include "wattle/core/bits.h"
#include "world.h"

/* Models of two functions that decoders.c proves. */
static uint16_t any_field(const uint8_t *bytes, uint8_t width, uint16_t position)
{
    //@ assert 9 <= width <= 11 && position < 320;
    reads(bytes, ((position + 1u) * width + 7) / 8);
    return (uint16_t)any(0, (1u << width) - 1);
}

void wattle_ntru_digits(uint8_t *trits, const uint8_t *bytes, uint16_t count)
{
    reads(bytes, count);
    scrambles(trits, 5u * count);
}

#define wattle_bits_get any_field
#include "wattle/ntru/ntru_decrypt.c"
#include "wattle/ntru/ntru_sparse.c"

/* Where no secret may index RAM, no mask matters either. Any value in its place spares Eva the calls. */
static volatile uint16_t any_mask;
#define wattle_ct_less(a, b)  ((void)(a), (void)(b), any_mask)
#define wattle_ct_equal(a, b) ((void)(a), (void)(b), any_mask)
#include "wattle/ntru/ntru_dense.c"

static const wattle_ntru_set *const sets[] = {
    &wattle_ees401ep1,  &wattle_ees401ep2,  &wattle_ees439ep1,  &wattle_ees443ep1, &wattle_ees449ep1,
    &wattle_ees541ep1,  &wattle_ees587ep1,  &wattle_ees593ep1,  &wattle_ees613ep1, &wattle_ees659ep1,
    &wattle_ees677ep1,  &wattle_ees743ep1,  &wattle_ees761ep1,  &wattle_ees887ep1, &wattle_ees1087ep1,
    &wattle_ees1087ep2, &wattle_ees1171ep1, &wattle_ees1499ep1,
};

static void read_key(const wattle_ntru_set *set, size_t body_len)
{
    const size_t body_at = set->sizes.of[WATTLE_PUBLIC_KEY_BYTES];
    uint8_t *sk = buffer(body_at + body_len), as_trits;
    wattle_ntru_call call = {*set};

    call.poly = buffer(WATTLE_NTRU_POLY_(set->n, wattle_ntru_product_form(set)));
    call.spare = buffer(WATTLE_NTRU_SPARE_(set->n));
    call.list = buffer(WATTLE_NTRU_LIST_(set->terms));
    (void)check_private_key(set, sk, body_at + body_len, &as_trits);
    (void)load_private(&call, sk + body_at, as_trits);
#if WATTLE_SECRET_INDEXING /* only then do the indices become addresses */
    within(call.list[any(0, set->terms - 1)], 0, set->n - 1);
#endif
    free(call.list), free(call.spare), free(call.poly), free(sk);
}

/* Keys of these lengths come without their bytes. */
static void refuse(const wattle_ntru_set *set, size_t least, size_t most)
{
    uint8_t as_trits;

    within(check_private_key(set, NULL, any(least, most), &as_trits), WATTLE_ERR_SIZE, WATTLE_ERR_SIZE);
}

static void every_length(const wattle_ntru_set *set)
{
    const size_t body_at = set->sizes.of[WATTLE_PUBLIC_KEY_BYTES], indices = set->index_bytes;
    const size_t trits = wattle_ntru_product_form(set) ? indices : set->trit_bytes;
    const size_t shorter = trits < indices ? trits : indices, longer = trits + indices - shorter;

    refuse(set, 0, body_at + shorter - 1);
    read_key(set, shorter);
    if (longer != shorter) {
        refuse(set, body_at + shorter + 1, body_at + longer - 1);
        read_key(set, longer);
    }
    refuse(set, body_at + longer + 1, SIZE_MAX);
}

int main(void)
{
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        every_length(sets[i]);
    }
}
