/* Where the assembly kernels find the line of a wattle_sha512_ctx, after its state. sha512.c checks this. */
#ifndef WATTLE_SHA512_OFFSETS_H
#define WATTLE_SHA512_OFFSETS_H

#define SHA512_AT_LINE 64

#endif
