#include "ntru_call.h"

#define INDEX_BITS(n) ((n) > 1024 ? 11 : (n) > 512 ? 10 : 9)

/* clang-format off */
#define SET(name, NAME, n, d1, d2, d3, dg, dm0, salt, trunc, c, index_calls, mask_calls, g_calls, hash, oid) \
    const wattle_ntru_set wattle_##name WATTLE_FLASH(name) = {                                               \
        WATTLE_PKE_SIZES(WATTLE_##NAME), WATTLE_MD_##hash, n, 2 * ((d1) + (d2) + (d3)), dg,                  \
        (1 << (c)) - (1 << (c)) % (n), (2 * ((d1) + (d2) + (d3)) * INDEX_BITS(n) + 7) / 8, ((n) + 4) / 5,    \
        {d1, d2, d3}, dm0, salt, trunc, c, INDEX_BITS(n), index_calls, mask_calls, g_calls,                  \
        {NTRU_OID_BYTES, 0, (oid) >> 8, (oid) & 0xff}}

/*                                                                     hash calls for
 *                             N   d1  d2  d3   dg  dm0 salt trunc  c   r mask    g  hash    OID */
SET(ees401ep1,  EES401EP1,   401, 113,  0,  0, 133, 113, 14,   14,  11, 35,  6,   47, SHA1,   0x0204);
SET(ees401ep2,  EES401EP2,   401,   8,  8,  6, 133, 101, 14,   14,  11,  5,  6,   47, SHA1,   0x0210);
SET(ees439ep1,  EES439EP1,   439,   9,  8,  5, 146, 112, 16,   16,   9,  6,  7,   48, SHA1,   0x0310);
SET(ees443ep1,  EES443EP1,   443,   9,  8,  5, 148, 115, 32,   16,   9,  4,  4,   31, SHA256, 0x0311);
SET(ees449ep1,  EES449EP1,   449, 134,  0,  0, 149, 134, 16,   16,   9, 39,  7,   48, SHA1,   0x0303);
SET(ees541ep1,  EES541EP1,   541,  49,  0,  0, 180,  49, 14,   14,  12, 14,  8,   70, SHA1,   0x0205);
SET(ees587ep1,  EES587EP1,   587,  10, 10,  8, 196, 157, 32,   24,  11,  5,  6,   47, SHA256, 0x0511);
SET(ees593ep1,  EES593EP1,   593,  10, 10,  8, 197, 158, 24,   24,  11,  5,  6,   46, SHA256, 0x0510);
SET(ees613ep1,  EES613EP1,   613,  55,  0,  0, 204,  55, 16,   16,  11, 15,  9,   73, SHA1,   0x0304);
SET(ees659ep1,  EES659EP1,   659,  38,  0,  0, 219,  38, 14,   14,  11,  9,  9,   72, SHA1,   0x0206);
SET(ees677ep1,  EES677EP1,   677, 157,  0,  0, 225, 157, 24,   24,  11, 25,  6,   45, SHA256, 0x0503);
SET(ees743ep1,  EES743EP1,   743,  11, 11, 15, 247, 204, 32,   32,  13,  5,  7,   56, SHA256, 0x0610);
SET(ees761ep1,  EES761EP1,   761,  42,  0,  0, 253,  42, 16,   16,  12, 11, 11,   92, SHA1,   0x0305);
SET(ees887ep1,  EES887EP1,   887,  81,  0,  0, 295,  81, 24,   24,  10, 12,  8,   59, SHA256, 0x0504);
SET(ees1087ep1, EES1087EP1, 1087,  63,  0,  0, 362,  63, 24,   24,  13, 11,  9,   85, SHA256, 0x0505);
SET(ees1087ep2, EES1087EP2, 1087, 120,  0,  0, 362, 120, 32,   32,  13, 20,  9,   85, SHA256, 0x0603);
SET(ees1171ep1, EES1171EP1, 1171, 106,  0,  0, 390, 106, 32,   32,  12, 18, 10,   91, SHA256, 0x0604);
SET(ees1499ep1, EES1499EP1, 1499,  79,  0,  0, 499,  79, 32,   32,  13, 13, 12,  114, SHA256, 0x0605);
/* clang-format on */
