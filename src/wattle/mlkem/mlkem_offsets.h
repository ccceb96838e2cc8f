/* Where the assembly kernels find the members of a wattle_mlkem_product. mlkem_poly.c checks these. */
#ifndef WATTLE_MLKEM_OFFSETS_H
#define WATTLE_MLKEM_OFFSETS_H

#define MLKEM_AT_COUNT   0
#define MLKEM_AT_PENDING 2
#define MLKEM_AT_SUM     4

#endif
