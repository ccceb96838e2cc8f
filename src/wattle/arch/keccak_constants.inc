/* The constants of Keccak-f[1600], worked out by the assembler. Lane (x, y) is number x + 5y. */
#define LANES_UP   0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24
#define LANES_DOWN 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0

/* Pi moves all lanes but lane 0 along one cycle, which starts at lane 1. Rho rotates the lane at step t of that
 * cycle left by RHO_AT(t): FIPS 202, algorithm 2. */
#define PI(lane)  ((lane) / 5 + 5 * ((2 * (lane) + 3 * ((lane) / 5)) % 5))
#define RHO_AT(t) (((t) + 1) * ((t) + 2) / 2 % 64)

/* Each use gives the next round's constant, by its algorithm 5: bit j of .Lconstant belongs at 2^j - 1. */
    .set .Llfsr, 1
.macro next_round_constant
    .set .Lconstant, 0
    .irp j, 0, 1, 2, 3, 4, 5, 6
    .set .Lconstant, .Lconstant | ((.Llfsr & 1) << \j)
    .set .Llfsr, (.Llfsr << 1) ^ ((.Llfsr >> 7) * 0x171)
    .endr
.endm

#define CONSTANT_BIT(j, position) (((.Lconstant >> (j)) & 1) << (position))
