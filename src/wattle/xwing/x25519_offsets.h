/* Where the assembly kernels find the members of a wattle_x25519. x25519.c checks these. */
#ifndef WATTLE_X25519_OFFSETS_H
#define WATTLE_X25519_OFFSETS_H

#define X25519_AT_X2 0
#define X25519_AT_Z2 32
#define X25519_AT_X3 64
#define X25519_AT_Z3 96
#define X25519_AT_X1 128
#define X25519_AT_T0 160
#define X25519_AT_T1 192

#endif
