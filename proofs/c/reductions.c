/* The modular reductions give the ranges that their comments state, whatever the size of `int`. */
#define montgomery mlkem_montgomery
#define encode     mlkem_encode
#include "wattle/mlkem/mlkem_poly.c"
#undef montgomery
#undef encode
#include "wattle/rlwe/rlwe_chunk.c"
#include "wattle/sntrup/sntrup_arith.h"
#include "world.h"

static int16_t any16(void)
{
    return (int16_t)any32(INT16_MIN, INT16_MAX);
}

static void plantard(uint16_t q)
{
    const int32_t reach = q / 2 + 1;

    within(wattle_ntt_multiply(any32(-262144, 262144), (uint32_t)any32(INT32_MIN, INT32_MAX), q), -reach,
           reach);
}

static void rlwe(uint16_t q, int32_t field)
{
    within(reduce(any16(), q), 0, q - 1);
    within(montgomery((int16_t)any32(0, field), (int16_t)any32(0, field), (int16_t)any32(0, field), q),
           -16383, 16383);
}

static void sntrup(uint16_t m)
{
    within(sntrup_reduce_once((uint16_t)any32(0, m - 1), m), 0, m - 1);
    within(sntrup_reduce_once((uint16_t)any32(m, 2 * m - 1), m), 0, m - 1);
    (void)sntrup_reduce((uint32_t)any32(0, 0x3ffffff), m,
                        (uint16_t)(0x10000000 / m)); /* every_input.c has its range */
}

static void mlkem(void)
{
    const int32_t reach = MLKEM_Q / 2 + 512;

    /* Intervals cannot see that the last shift drops only zeros. every_input.c has the exact bound. */
    within(mlkem_montgomery(any32(-0x1ffffff, 0x1ffffff)), -reach - 1, reach);
    within(canonical(any16()), 0, MLKEM_Q - 1);
}

int main(void)
{
    mlkem();
    plantard(3329);
    plantard(7681);
    plantard(12289);
    rlwe(7681, 8191);
    rlwe(12289, 16383);
    sntrup(4591);
    sntrup(7879);
    within(sntrup_third((uint16_t)any32(0, INT16_MAX)), 0, INT16_MAX / 3);
}
