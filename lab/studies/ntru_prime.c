/* The methods of Cheng et al. for sntrup653, written from their description. */
#include <string.h>

#include "wattle/core/rom.h"
#include "wattle/sntrup/sntrup_ring.h"

#define P 653
#define Q 4621

uint32_t study_column(const uint16_t *a, const uint16_t *b_end, uint8_t count, uint16_t carry);
void study_hybrid_column(uint8_t sums[7], const uint8_t *a, const uint8_t *b_end, uint8_t count);
void study_windows(uint16_t sums[8], const wattle_u16 **windows, uint8_t count);

uint16_t study_reduce_by_tables(uint32_t s);
uint16_t study_reduce_by_mul(uint32_t s);
uint16_t study_reduce_by_operator(uint32_t s);
void study_karatsuba(uint8_t modulo_3, uint8_t *product, const uint8_t *a, const uint8_t *b, size_t n,
                     uint8_t depth, uint8_t *scratch);

typedef int multiply(const sntrup_call *, sntrup_reader *, const sntrup_code *, const wattle_source *,
                     const uint8_t *);
multiply library_multiply __asm__("__real_wattle_sntrup_multiply");
multiply study_multiply __asm__("__wrap_wattle_sntrup_multiply");

/* clang-format off */
#define TIMES4(f, b)   f(b), f((b) + 1), f((b) + 2), f((b) + 3)
#define TIMES16(f, b)  TIMES4(f, b), TIMES4(f, (b) + 4), TIMES4(f, (b) + 8), TIMES4(f, (b) + 12)
#define TIMES32(f, b)  TIMES16(f, b), TIMES16(f, (b) + 16)
#define TIMES128(f, b) TIMES32(f, b), TIMES32(f, (b) + 32), TIMES32(f, (b) + 64), TIMES32(f, (b) + 96)
#define AT_BIT_24(b)   (((uint32_t)(b) << 24) % Q)
#define AT_BIT_16(b)   (((uint32_t)(b) << 16) % Q)
#define AT_BIT_12(b)   (((uint32_t)(b) << 12) % Q)
#define MODULO_3(b)    ((b) % 3)
/* clang-format on */

static const uint16_t at_bit_24[] WATTLE_FLASH(at_bit_24) = {TIMES32(AT_BIT_24, 0)};
static const uint16_t at_bit_16[] WATTLE_FLASH(at_bit_16) = {TIMES128(AT_BIT_16, 0),
                                                             TIMES128(AT_BIT_16, 128)};
static const uint16_t at_bit_12[] WATTLE_FLASH(at_bit_12) = {TIMES32(AT_BIT_12, 0)};
static const uint8_t thirds[] WATTLE_FLASH(thirds) = {TIMES128(MODULO_3, 0), TIMES128(MODULO_3, 128)};

/* Their Algorithm 1. s < 2^29, here and in the next two. */
WATTLE_NOINLINE uint16_t study_reduce_by_tables(uint32_t s)
{
    uint16_t high =
        wattle_rom_u16(&at_bit_24[(uint8_t)(s >> 24)]) + wattle_rom_u16(&at_bit_16[(uint8_t)(s >> 16)]);
    uint32_t r = (uint32_t)high + (uint16_t)s;
    uint8_t top = (uint8_t)((uint8_t)(r >> 16) << 4) | (uint8_t)(r >> 8) >> 4;

    return sntrup_reduce_once(((uint16_t)r & 0xfff) + wattle_rom_u16(&at_bit_12[top]), Q);
}

/* Barrett's method, after folding the high half down. The quotient loses less than 2^8 / q + 1/2. */
uint16_t study_reduce_by_mul(uint32_t s)
{
    uint32_t folded = wattle_ct_widen((uint16_t)(s >> 16), 65536 % Q) + (uint16_t)s; /* below 2^23 */
    uint16_t quotient = (uint16_t)(wattle_ct_widen((uint16_t)(folded >> 8), (UINT32_C(1) << 24) / Q) >> 16);

    return sntrup_reduce_once((uint16_t)folded - quotient * Q, Q);
}

uint16_t study_reduce_by_operator(uint32_t s)
{
    return (uint16_t)(s % Q);
}

/* What Karatsuba's method needs of a ring. Lengths are in bytes. */
typedef struct {
    void (*add)(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len);
    void (*subtract)(uint8_t *out, const uint8_t *b, size_t len);
    void (*multiply)(uint8_t *product, const uint8_t *a, const uint8_t *b, size_t len);
    uint8_t width;
} ring;

static void add_q(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len)
{
    for (const uint8_t *end = out + len; out != end; out += 2, a += 2, b += 2) {
        *(wattle_u16 *)out = sntrup_reduce_once(*(const wattle_u16 *)a + *(const wattle_u16 *)b, Q);
    }
}

static void subtract_q(uint8_t *out, const uint8_t *b, size_t len)
{
    for (const uint8_t *end = out + len; out != end; out += 2, b += 2) {
        *(wattle_u16 *)out = sntrup_reduce_once(*(wattle_u16 *)out + Q - *(const wattle_u16 *)b, Q);
    }
}

/* 29 bits hold 25 terms, so a longer column is reduced on the way. */
static void multiply_q(uint8_t *product, const uint8_t *a, const uint8_t *b, size_t len)
{
    const size_t n = len / 2;

    for (size_t k = 0; k < 2 * n; k++) {
        size_t i = k < n ? 0 : k - n + 1, end = k < n ? k + 1 : n;
        uint16_t sum = 0;
        for (; i < end; i += 25) {
            uint8_t count = end - i < 25 ? (uint8_t)(end - i) : 25;
            sum = study_reduce_by_tables(
                study_column((const uint16_t *)a + i, (const uint16_t *)b + k - i + 1, count, sum));
        }
        ((wattle_u16 *)product)[k] = sum;
    }
}

static void add_3(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len)
{
    for (const uint8_t *end = out + len; out != end;) {
        uint8_t sum = *a++ + *b++;
        *out++ = sum - (3 & wattle_ct_less8(2, sum));
    }
}

static void subtract_3(uint8_t *out, const uint8_t *b, size_t len)
{
    for (const uint8_t *end = out + len; out != end; out++, b++) {
        *out = *out - *b + (3 & wattle_ct_less8(*out, *b));
    }
}

/* A byte holds 15 blocks of four terms. */
static void multiply_3(uint8_t *product, const uint8_t *a, const uint8_t *b, size_t len)
{
    memset(product, 0, 2 * len);
    for (size_t k = 0; k < 2 * len - 4; k += 4) {
        for (size_t i = k < len ? 0 : k - len + 4, end = k < len ? k + 4 : len; i < end; i += 60) {
            study_hybrid_column(product + k, a + i, b + k - i + 4,
                                end - i < 60 ? (uint8_t)(end - i) / 4 : 15);
            for (uint8_t *sum = product + k, left = 7; left != 0; left--, sum++) {
                *sum = wattle_rom_u8(&thirds[*sum]);
            }
        }
    }
}

static void karatsuba(const ring *r, uint8_t *product, const uint8_t *a, const uint8_t *b, size_t len,
                      uint8_t depth, uint8_t *scratch)
{
    const size_t half = len / 2;

    if (depth-- == 0) {
        r->multiply(product, a, b, len);
        return;
    }
    r->add(product, a, a + half, half);
    r->add(product + half, b, b + half, half);
    karatsuba(r, scratch, product, product + half, half, depth, scratch + len);
    karatsuba(r, product, a, b, half, depth, scratch + len);
    karatsuba(r, product + len, a + half, b + half, half, depth, scratch + len);
    r->subtract(scratch, product, len);
    r->subtract(scratch, product + len, len);
    r->add(product + half, product + half, scratch, len);
}

/* The first P coefficients of `product` become a * b modulo x^P - x - 1. The operands are padded to n
 * coefficients; the product and the scratch memory have 2n. */
void study_karatsuba(uint8_t modulo_3, uint8_t *product, const uint8_t *a, const uint8_t *b, size_t n,
                     uint8_t depth, uint8_t *scratch)
{
    const ring r =
        modulo_3 ? (ring){add_3, subtract_3, multiply_3, 1} : (ring){add_q, subtract_q, multiply_q, 2};
    const size_t len = (P - 1) * r.width;

    karatsuba(&r, product, a, b, n * r.width, depth, scratch);
    r.add(product, product, product + P * r.width, len);
    r.add(product + r.width, product + r.width, product + P * r.width, len);
}

/* The terms of each sign in the factors of f = f1 * f2 + f3. */
enum { D1 = 9, D2 = 8, D3 = 4 };

/* A product-form f: for each of its three factors, the positions of +1 and then those of -1. While this is
 * NULL, decapsulation is the library's. */
const uint16_t *study_product_form;

/* x^j a is the window at P - j, but that its constant term has a[P - 1 - j] too much. */
static void extend(wattle_u16 *row)
{
    const wattle_u16 *a = row + P;

    for (size_t i = 1; i < P; i++) {
        row[i] = sntrup_reduce_once(a[i] + a[i - 1], Q);
    }
    row[0] = a[P - 1];
    row[P] = sntrup_reduce_once(a[0] + a[P - 1], Q);
}

/* out += a * the factor with d terms of each sign, where a is extended in `row`. */
static void add_sparse_product(wattle_u16 *out, const wattle_u16 *row, const uint16_t *positions, uint8_t d)
{
    const wattle_u16 *windows[2 * D1];
    uint16_t plus[8], minus[8];

    for (uint8_t i = 0; i < 2 * d; i++) {
        uint16_t j = positions[i], is_last = wattle_ct_equal(j, P - 1);
        uint16_t excess = sntrup_reduce_once(row[2 * P - 1 - j] + (is_last & (Q - row[0])), Q);
        out[0] = sntrup_reduce_once(out[0] + (i < d ? Q - excess : excess), Q);
        windows[i] = row + P - j;
    }
    for (const wattle_u16 *end = out + P; out < end;) {
        study_windows(plus, windows, d);
        study_windows(minus, windows + d, d);
        for (uint8_t i = 0; i < 8; i++, out++) {
            *out = study_reduce_by_tables((uint32_t)(uint16_t)(plus[i] + *out) +
                                          (uint16_t)((unsigned)D1 * Q - minus[i]));
        }
    }
}

/* Scratch memory: the result and then one extended row, each with room to run over. */
int study_multiply(const sntrup_call *call, sntrup_reader *read, const sntrup_code *code,
                   const wattle_source *a, const uint8_t *small)
{
    const uint16_t *f1 = study_product_form;
    wattle_u16 *out = call->scratch, *row = out + P + 3, partial[P + 3];

    if (f1 == NULL || code != &call->set.body) {
        return library_multiply(call, read, code, a, small);
    }
    row[P] = 0;
    WATTLE_TRY(wattle_sntrup_decode(code, a, row + P, code->depth, 0, 0, (uint8_t *)row));
    for (size_t i = 0; i < P; i++) {
        row[P + i] = sntrup_reduce_once(3 * row[P + i] + Q - Q / 2, Q);
        out[i] = Q / 2;
    }
    memset(partial, 0, sizeof partial);
    extend(row);
    add_sparse_product(partial, row, f1, D1);
    add_sparse_product(out, row, f1 + 2 * (D1 + D2), D3);
    memcpy(row + P, partial, P * sizeof *row);
    extend(row);
    add_sparse_product(out, row, f1 + 2 * D1, D2);
    return WATTLE_OK;
}
