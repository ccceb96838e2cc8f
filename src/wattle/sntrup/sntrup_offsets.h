/* Where the assembly kernels find the members of structures. The file of each kernel's twin checks these. */
#ifndef WATTLE_SNTRUP_OFFSETS_H
#define WATTLE_SNTRUP_OFFSETS_H

#define SNTRUP_AT_LEVEL_RECIPROCAL 0
#define SNTRUP_AT_LEVEL_BOUND      6
#define SNTRUP_AT_LEVEL_LAST_BOUND 8
#define SNTRUP_AT_LEVEL_BYTES      12

#define SNTRUP_AT_MODULUS_Q          0
#define SNTRUP_AT_MODULUS_RECIPROCAL 2
#define SNTRUP_AT_MODULUS_WRAP       4

#define SNTRUP_AT_STEP_SWAP            0
#define SNTRUP_AT_STEP_X_FACTOR        2
#define SNTRUP_AT_STEP_Q               6
#define SNTRUP_AT_STEP_MINUS_Q_INVERSE 8

#define SNTRUP_AT_NODE_NEXT 0
#define SNTRUP_AT_NODE_WORD 2

/* WATTLE_ERR_KEY. */
#define SNTRUP_ERR_KEY (-2)

/* Of a row of either comb's table. */
#define SNTRUP_ROW_BYTES 16

#endif
