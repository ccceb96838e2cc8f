/* One round of Keccak-f[1600], for any type of lane that has C's bitwise operators: a uint64_t, or a vector
 * of them. Lane (x, y) is number x + 5y.
 */
#ifndef WATTLE_KECCAK_ROUND_H
#define WATTLE_KECCAK_ROUND_H

#include "keccak.h"

#define WATTLE_KECCAK_ROUNDS 24

/* In flash. The small chips' kernels have their own. */
extern const uint64_t wattle_keccak_round_constants[WATTLE_KECCAK_ROUNDS];

/* 0 <= count < 64. */
#define WATTLE_KECCAK_ROTATE(lane, count) ((lane) << (count) | (lane) >> (-(count)&63))

/* clang-format off */

/* c[x] = the parity of column x. */
#define WATTLE_KECCAK_PARITIES(c, a)                                                                         \
    for (unsigned x = 0; x < 5; x++) {                                                                       \
        c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];                                          \
    }

/* Lane (x, y) of the output. It joins the parity of its column while it is still in a register. */
#define WATTLE_KECCAK_CHI(out, c, x, y, iota)                                                                \
    out[x + 5 * y] = b[x] ^ (~b[(x + 1) % 5] & b[(x + 2) % 5]) ^ (iota);                                     \
    c[x] ^= out[x + 5 * y]

/* Row y of the output, from five lanes and their rotations by rho. Pi is the choice of lanes. */
#define WATTLE_KECCAK_ROW(type, rotate, out, a, c, y, iota, n0, r0, n1, r1, n2, r2, n3, r3, n4, r4)          \
    do {                                                                                                     \
        const type b[5] = {rotate(a[n0] ^ d[n0 % 5], r0), rotate(a[n1] ^ d[n1 % 5], r1),                     \
                           rotate(a[n2] ^ d[n2 % 5], r2), rotate(a[n3] ^ d[n3 % 5], r3),                     \
                           rotate(a[n4] ^ d[n4 % 5], r4)};                                                   \
        WATTLE_KECCAK_CHI(out, c, 0, y, iota);                                                               \
        WATTLE_KECCAK_CHI(out, c, 1, y, 0);                                                                  \
        WATTLE_KECCAK_CHI(out, c, 2, y, 0);                                                                  \
        WATTLE_KECCAK_CHI(out, c, 3, y, 0);                                                                  \
        WATTLE_KECCAK_CHI(out, c, 4, y, 0);                                                                  \
    } while (0)

/* out = a after one round. c holds the parities of a before, and those of out after. */
#define WATTLE_KECCAK_ROUND(type, rotate, out, a, c, constant)                                               \
    do {                                                                                                     \
        const type d[5] = {c[4] ^ rotate(c[1], 1), c[0] ^ rotate(c[2], 1), c[1] ^ rotate(c[3], 1),           \
                           c[2] ^ rotate(c[4], 1), c[3] ^ rotate(c[0], 1)};                                  \
        c[0] = c[1] = c[2] = c[3] = c[4] = (type){0};                                                        \
        WATTLE_KECCAK_ROW(type, rotate, out, a, c, 0, constant, 0,  0,  6, 44,  12, 43,  18, 21,  24, 14);   \
        WATTLE_KECCAK_ROW(type, rotate, out, a, c, 1, 0,        3, 28,  9, 20,  10,  3,  16, 45,  22, 61);   \
        WATTLE_KECCAK_ROW(type, rotate, out, a, c, 2, 0,        1,  1,  7,  6,  13, 25,  19,  8,  20, 18);   \
        WATTLE_KECCAK_ROW(type, rotate, out, a, c, 3, 0,        4, 27,  5, 36,  11, 10,  17, 15,  23, 56);   \
        WATTLE_KECCAK_ROW(type, rotate, out, a, c, 4, 0,        2, 62,  8, 55,  14, 39,  15, 41,  21,  2);   \
    } while (0)

/* clang-format on */

#endif
