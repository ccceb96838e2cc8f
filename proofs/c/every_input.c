/* Each portable reduction, run on every input that its comment allows, against C's own `%`. */
#include "every_input.h"

#define montgomery mlkem_montgomery
#define encode     mlkem_encode
#include "wattle/mlkem/mlkem_poly.c"
#undef montgomery
#undef encode
#include "wattle/ntru/ntru_codec.c"
#include "wattle/rlwe/rlwe_chunk.c"
#include "wattle/sntrup/sntrup_arith.h"

CHECK int32_t modulo(int32_t x, int32_t q)
{
    return (x % q + q) % q;
}

static void mlkem(void)
{
    const int32_t q = MLKEM_Q;

    FOR_ALL(t, 1 - (1 << 25), (1 << 25) - 1, stands_for(mlkem_montgomery(t), 65536, t, q, q / 2 + 512))
    FOR_ALL(x, INT16_MIN, INT16_MAX, canonical((int16_t)x) == modulo(x, q))
    for (int32_t field = UINT16_MAX; field >= 0; field--) { /* Eva relies on this contract */
        FOR_ALL(x, -4095, 4095, times_field(x, (uint16_t)field) == x * field)
    }
    for (int bits = 1; bits <= 11; bits++) { /* FIPS 203's Compress, as wattle_mlkem_compress finds it */
        FOR_ALL(x, INT16_MIN, INT16_MAX,
                (fraction((int16_t)x) + (1u << (31 - bits))) >> (32 - bits) ==
                    (uint32_t)((modulo(x, q) << bits) + q / 2) / q % (1u << bits))
    }
}

/* CONSTANT_STEP=1 tries every constant w. */
CHECK void plantard(uint16_t q)
{
    for (int32_t w = q - 1; w >= 0; w -= CONSTANT_STEP) {
        const uint32_t ratio = WATTLE_NTT_FRACTION(w, q);

        FOR_ALL(b, -(1 << 18), 1 << 18,
                stands_for(wattle_ntt_multiply(b, ratio, q), 1, b % q * w, q, q / 2 + 1))
    }
}

/* Montgomery's result depends on a b + c alone, and these factors give every such sum. */
CHECK void rlwe(uint16_t q)
{
    FOR_ALL(a, INT16_MIN, INT16_MAX, reduce((int16_t)a, q) == modulo(a, q))
    for (int32_t b = INT16_MIN; b <= INT16_MAX; b += CONSTANT_STEP) {
        FOR_ALL(c, b == INT16_MAX ? INT16_MIN : 0, INT16_MAX,
                stands_for(montgomery(INT16_MIN, (int16_t)b, (int16_t)c, q), 65536, INT16_MIN * b + c, q,
                           (abs(INT16_MIN * b + c) + 32768 * q) / 65536))
    }
}

CHECK void sntrup(uint16_t q)
{
    FOR_ALL(x, 0, (1 << 26) - 1, sntrup_reduce((uint32_t)x, q, (1 << 28) / q) == x % q)
}

static void small_moduli(void)
{
    FOR_ALL(x, 0, INT16_MAX, sntrup_third((uint16_t)x) == x / 3)
    FOR_ALL(x, 0, 383, (int32_t)third((unsigned)x) == x / 3)
    FOR_ALL(x, 0, 5, (int32_t)fold((unsigned)x) == x % 3)
    for (int32_t m = INT16_MAX; m > 0; m -= CONSTANT_STEP) {
        FOR_ALL(x, 0, 2 * m - 1, sntrup_reduce_once((uint16_t)x, (uint16_t)m) == (x < m ? x : x - m))
    }
}

int main(void)
{
    small_moduli();
    mlkem();
    plantard(3329);
    plantard(7681);
    plantard(12289);
    rlwe(7681);
    rlwe(12289);
    sntrup(4591);
    sntrup(4621);
    sntrup(5167);
    sntrup(6343);
    sntrup(7177);
    sntrup(7879);
    puts("every input passes");
}
