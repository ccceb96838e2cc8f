/* Where the assembly kernels find the members of these structures. The C file of each checks them. */
#ifndef WATTLE_SYM_OFFSETS_H
#define WATTLE_SYM_OFFSETS_H

/* The kernels also walk from each of these three to the next. */
#define CHACHA20_AT_KEY     0
#define CHACHA20_AT_COUNTER __SIZEOF_POINTER__
#define CHACHA20_AT_NONCE   (CHACHA20_AT_COUNTER + 4)

#define KECCAK_AT_RATE 200
#define KECCAK_AT_USED 201

#define POLY1305_AT_R 0
#define POLY1305_AT_S 16
#define POLY1305_AT_H 32

#endif
