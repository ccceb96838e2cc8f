/* The sets of FIPS 203, table 2, each plain and prepared. */
#include "mlkem_hash.h"
#include "mlkem_pke.h"
#include "mlkem_prepared.h"
#include "mlkem_vector.h"

/* clang-format off */
#define DEFINE_SET(size, k, eta1, du, dv, id)                                                                \
    const wattle_mlkem_set wattle_mlkem##size WATTLE_FLASH(wattle_mlkem##size) = {                           \
        WATTLE_KEM_SIZES(WATTLE_MLKEM##size), {k, du, dv}, eta1, 0,                                          \
        wattle_mlkem_sample_eta##eta1, wattle_mlkem_hash_key, wattle_mlkem_multiply_by_plain};               \
    const wattle_mlkem_set wattle_mlkem##size##_prepared WATTLE_FLASH(wattle_mlkem##size##_prepared) = {     \
        WATTLE_KEM_SIZES(WATTLE_MLKEM##size##_PREPARED), {k, du, dv}, eta1, id,                              \
        wattle_mlkem_sample_eta##eta1, wattle_mlkem_read_digest, wattle_mlkem_multiply_by_prepared}

/*               k  eta1  du  dv  HPKE id */
DEFINE_SET(512,  2, 3,    10, 4,  0x0040);
DEFINE_SET(768,  3, 2,    10, 4,  0x0041);
DEFINE_SET(1024, 4, 2,    11, 5,  0x0042);
/* clang-format on */

size_t wattle_mlkem_size(const wattle_mlkem_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}
