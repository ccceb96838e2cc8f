/* The product modulo q for a microcontroller with a fast multiplier. No address depends on a secret.
 *
 * It is Toom and Cook's method, modulo q. Both operands are evaluated at x^m = c for 32 points c, which
 * leaves 32 products of m coefficients, each modulo x^m - c. Interpolation then gives the 32 blocks of the
 * whole product. The points come in fours, c, -c, 1 / c and -1 / c. That splits the matrix of the evaluation,
 * and the one of the interpolation, into matrices of 8 by 8.
 *
 * Scratch memory: the 32 blocks of the large operand, which the product replaces; 16 blocks of the small one.
 */
#include "sntrup_toom.h"

#include "sntrup_prepared.h"
#include "sntrup_ring.h"

#if SNTRUP_USES_TOOM

#define LONGEST (WATTLE_SNTRUP_BLOCKED_(1277) / SNTRUP_BLOCKS)

/* Sums are unsigned, so that those of a damaged prepared key may wrap. */
WATTLE_INLINE uint32_t times(int32_t a, int32_t b)
{
    return (uint32_t)a * (uint32_t)b;
}

WATTLE_INLINE int16_t high(uint32_t x)
{
    return (int16_t)(x >> 16);
}

/* The multiple of 1 / q that is nearest to the signed fraction x / 2^32, times q. */
WATTLE_INLINE int16_t nearest(uint32_t x, uint16_t q)
{
    return high(times(high(x), q) + 0x8000);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_evaluate)
/* x / 2^16 modulo q, at most q / 2 + |x| / 2^16 from zero. */
WATTLE_INLINE int16_t montgomery(uint32_t x, const sntrup_toom *toom)
{
    return high(x + times((int16_t)(0 - x * toom->q_inverse), toom->q));
}

/* The inner product of eight constants and eight coefficients. */
WATTLE_INLINE uint32_t dot(const int16_t *a, const int16_t *b)
{
    return times(a[0], b[0]) + times(a[1], b[1]) + times(a[2], b[2]) + times(a[3], b[3]) + times(a[4], b[4]) +
           times(a[5], b[5]) + times(a[6], b[6]) + times(a[7], b[7]);
}

/* Where the eight blocks of an output lie. */
typedef struct {
    wattle_i16 *first;
    ptrdiff_t stride;
} blocks_at;

/* Apply the two matrices to the inputs at `in` and `apart` from it, whose blocks are 2m apart. */
static void apply(blocks_at sums, blocks_at differences, const wattle_i16 *in, size_t apart,
                  const sntrup_rows *matrices, const sntrup_toom *toom)
{
    const size_t m = toom->m;
    sntrup_rows column;

    for (size_t j = 0; j < m; j++) {
        for (size_t t = 0; t < SNTRUP_POINTS; t++) {
            column[0][t] = in[2 * m * t + j];
            column[1][t] = in[2 * m * t + j + apart];
        }
        for (ptrdiff_t i = 0; i < SNTRUP_POINTS; i++) {
            const int16_t x = montgomery(dot(matrices[i][0], column[0]), toom);
            const int16_t y = montgomery(dot(matrices[i][1], column[1]), toom);

            (sums.first + j)[i * sums.stride] = (int16_t)(x + y);
            (differences.first + j)[i * differences.stride] = (int16_t)(x - y);
        }
    }
}

void wattle_sntrup_evaluate(wattle_i16 *out, const wattle_i16 *in, const sntrup_rows *matrices,
                            const sntrup_toom *toom)
{
    const ptrdiff_t m = toom->m;

    apply((blocks_at){out, 2 * m}, (blocks_at){out + m, 2 * m}, in, toom->m, matrices, toom);
}

void wattle_sntrup_interpolate(wattle_i16 *blocks, const sntrup_rows *matrices, const sntrup_toom *toom)
{
    const ptrdiff_t m = toom->m;

    apply((blocks_at){blocks, 2 * m}, (blocks_at){blocks + 30 * m, -2 * m}, blocks, 16 * (size_t)m, matrices,
          toom);
}

/* a = a * b / -2^32 modulo x^m - c. Centring both keeps a sum below 84 q^2 / 4 < 2^31 - 2^16 q, as Plantard's
 * reduction needs. `row` takes c a and then a, and b slides along it. */
static void multiply_block(wattle_i16 *a, wattle_i16 *b, int16_t *row, uint32_t fraction,
                           const sntrup_toom *toom)
{
    const uint16_t m = toom->m, q = toom->q;

    for (size_t i = 0; i < m; i++) {
        row[i] = nearest((uint32_t)a[i] * fraction, q);
        row[m + i] = nearest((uint32_t)a[i] * toom->reciprocal, q);
        b[i] = nearest((uint32_t)b[i] * toom->reciprocal, q);
    }
    for (size_t k = 0; k < m; k += 3) {
        const int16_t *r = row + m + k;
        uint32_t s0 = 0, s1 = 0, s2 = 0;

        for (const wattle_i16 *y = b; y != b + m; y += 3, r -= 3) {
            s0 += times(r[0], y[0]) + times(r[-1], y[1]) + times(r[-2], y[2]);
            s1 += times(r[1], y[0]) + times(r[0], y[1]) + times(r[-1], y[2]);
            s2 += times(r[2], y[0]) + times(r[1], y[1]) + times(r[0], y[2]);
        }
        a[k] = nearest(s0 * toom->q_inverse, q);
        a[k + 1] = nearest(s1 * toom->q_inverse, q);
        a[k + 2] = nearest(s2 * toom->q_inverse, q);
    }
}

void wattle_sntrup_multiply_at(wattle_i16 *a, wattle_i16 *b, uint32_t fraction, const sntrup_toom *toom)
{
    const size_t m = toom->m;
    int16_t row[2 * LONGEST];

    multiply_block(a, b, row, fraction, toom);
    multiply_block(a + m, b + m, row, 0 - fraction, toom);
}

/* Compilers spill the twins' coefficients. This overwrites their frames, of which the last is the deepest. */
static WATTLE_NOINLINE void wipe_frames(void)
{
    uint8_t frames[4 * LONGEST + 176];

    wattle_wipe(frames, sizeof frames);
}
#else
#define wipe_frames() ((void)0)
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_separate)
void WATTLE_TWIN(wattle_sntrup_separate)(wattle_i16 *blocks, uint16_t m, uint16_t q,
                                         const uint32_t *fractions)
{
    for (wattle_i16 *x = blocks, *y = x + SNTRUP_BLOCKS * (size_t)m; x != blocks + m; x++, y++) {
        const int x_even = x[0] + x[m],
                  x_odd = nearest((uint32_t)(x[0] - x[m]) * fractions[SNTRUP_POINTS], q);
        const int y_even = y[0] + y[m], y_odd = nearest((uint32_t)(y[0] - y[m]) * fractions[0], q);

        x[0] = (int16_t)(x_even + y_even);
        y[0] = (int16_t)(x_even - y_even);
        x[m] = (int16_t)(x_odd + y_odd);
        y[m] = (int16_t)(x_odd - y_odd);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_lift)
void WATTLE_TWIN(wattle_sntrup_lift)(wattle_i16 *out, const uint8_t *small, uint16_t count)
{
    for (const uint8_t *end = small + count; small != end; out += 4) {
        const uint8_t digits = *small++;

        out[0] = (int16_t)((digits & 3) - 1);
        out[1] = (int16_t)((digits >> 2 & 3) - 1);
        out[2] = (int16_t)((digits >> 4 & 3) - 1);
        out[3] = (int16_t)((digits >> 6) - 1);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_centre)
void WATTLE_TWIN(wattle_sntrup_centre)(wattle_u16 *entries, uint16_t count, uint16_t scale, uint16_t offset)
{
    for (const wattle_u16 *end = entries + count; entries != end; entries++) {
        *entries = (uint16_t)(wattle_ct_scale(*entries, scale) - offset);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_remainder)
void WATTLE_TWIN(wattle_sntrup_remainder)(wattle_i16 *product, uint16_t p, uint16_t q, uint32_t reciprocal)
{
    int32_t below = 0;

    for (const wattle_i16 *end = product + p; product != end; product++) {
        const int32_t top = product[p];

        *product = (int16_t)(nearest((uint32_t)(*product + top + below) * reciprocal, q) + q / 2);
        below = top;
    }
}
#endif

/* Here a reader gives all p coefficients in one piece, centred, and uses the first blocks as its buffer. It
 * may write on to a multiple of 16. */
int wattle_sntrup_read_coded(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                             wattle_u16 *out, uint8_t piece)
{
    const wattle_sntrup_set *set = &call->set;

    out[0] = 0;
    WATTLE_TRY(wattle_sntrup_decode(code, a, out, code->depth, 0, piece, call->scratch));
    wattle_sntrup_centre(out, (uint16_t)WATTLE_SNTRUP_ROUND_UP_(set->p, 16), code->scale, set->q / 2);
    return WATTLE_OK;
}

int wattle_sntrup_read_prepared(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                                wattle_u16 *out, uint8_t piece)
{
    const uint16_t p = call->set.p, q = call->set.q;

    (void)code;
    WATTLE_TRY(wattle_sntrup_read_coefficients(a, out, piece, p));
    out[p] = 0;
    /* In pairs. From q / 2 + 1 on, a half reaches 2^15 in `over`, and takes 2^16 - q without a carry. */
    for (wattle_u32 *pair = (wattle_u32 *)(void *)out, *end = pair + (p + 1) / 2; pair != end; pair++) {
        const uint32_t ones = 0x00010001, own = *pair & 0x7fff * ones;
        const uint32_t over = own + (0x7fffu - q / 2) * ones;

        *pair = own + (over >> 15 & ones) * (uint16_t)(0 - q);
    }
    return WATTLE_OK;
}

int wattle_sntrup_multiply(const sntrup_call *call, sntrup_reader *read, const sntrup_code *code,
                           const wattle_source *a, const uint8_t *small)
{
    const sntrup_toom *toom = call->set.toom;
    const uint16_t p = call->set.p;
    const size_t m = toom->m, n = SNTRUP_BLOCKS * m;
    wattle_i16 *product = call->scratch, *operand = product + 2 * n;

    WATTLE_TRY(read(call, code, a, (wattle_u16 *)operand, 0));
    wattle_wipe(operand + p, (n - p) * sizeof *operand);
    toom->evaluate(product, operand, toom->powers, toom);
    toom->evaluate(product + n, operand, toom->powers + SNTRUP_POINTS, toom);

    for (size_t first = 0; first < 2 * SNTRUP_POINTS; first += SNTRUP_POINTS) {
        WATTLE_TRY(wattle_sntrup_heartbeat(call));
        wattle_sntrup_lift(operand, small, (uint16_t)WATTLE_SNTRUP_SMALL_(p));
        wattle_wipe(operand + p, (n - p) * sizeof *operand);
        toom->evaluate(operand, operand, toom->powers + first, toom);
        for (size_t i = 0; i < SNTRUP_POINTS; i++) {
            toom->multiply_at(product + 2 * m * (first + i), operand + 2 * m * i, toom->fractions[first + i],
                              toom);
        }
        wipe_frames();
    }

    WATTLE_TRY(wattle_sntrup_heartbeat(call));
    for (size_t i = 0; i < SNTRUP_POINTS; i++) {
        wattle_sntrup_separate(product + 2 * m * i, toom->m, toom->q, toom->fractions + i);
    }
    toom->interpolate(product, toom->inverse, toom);
    toom->interpolate(product + m, toom->inverse, toom);
    wattle_sntrup_remainder(product, p, toom->q, toom->reciprocal);
    wipe_frames();
    return wattle_sntrup_heartbeat(call);
}

#endif
