#include "../core/ntt.h"
#include "rlwe_set.h"

#define SET(name, SIZES, degree, prime, bits, uniform_method, noise_method, table)                           \
    WATTLE_STATIC_ASSERT(name##_fits, SIZES##_KEYGEN_WORK >= sizeof(wattle_rlwe_work) + 4 * degree &&        \
                                          SIZES##_ENCRYPT_WORK >= sizeof(wattle_rlwe_work) + 4 * degree &&   \
                                          SIZES##_STREAM_WORK >= sizeof(wattle_rlwe_work) + 4 * degree &&    \
                                          SIZES##_DECRYPT_WORK >= RLWE_DECRYPT_WORK(degree));                \
    const wattle_rlwe_set name WATTLE_FLASH(name) = {                                                        \
        .sizes = WATTLE_PKE_SIZES(SIZES),                                                                    \
        .n = degree,                                                                                         \
        .q = prime,                                                                                          \
        .chunk_bytes = RLWE_CHUNK * bits / 8,                                                                \
        .forward = wattle_ntt##prime##_forward,                                                              \
        .inverse = wattle_ntt##prime##_inverse,                                                              \
        .unpack = wattle_rlwe##prime##_unpack,                                                               \
        .pack = wattle_rlwe##prime##_pack,                                                                   \
        .multiply_add = wattle_rlwe##prime##_multiply_add,                                                   \
        .transform_noise = wattle_rlwe##prime##_transform_noise,                                             \
        .encrypt_chunk = wattle_rlwe##prime##_encrypt_chunk,                                                 \
        .decrypt_chunk = wattle_rlwe##prime##_decrypt_chunk,                                                 \
        .uniform = wattle_rlwe_uniform_by_##uniform_method,                                                  \
        .noise = wattle_rlwe_noise_by_##noise_method,                                                        \
        .noise_table = table,                                                                                \
    }

SET(wattle_rlwe256, WATTLE_RLWE256, 256, 7681, 13, quota, cdt, &wattle_rlwe256_cdt);
SET(wattle_rlwe512, WATTLE_RLWE512, 512, 12289, 14, quota, cdt, &wattle_rlwe512_cdt);
SET(wattle_rlwe256_vartime, WATTLE_RLWE256_VARTIME, 256, 7681, 13, rejection, knuth_yao,
    &wattle_rlwe256_walk);
SET(wattle_rlwe512_vartime, WATTLE_RLWE512_VARTIME, 512, 12289, 14, rejection, knuth_yao,
    &wattle_rlwe512_walk);

size_t wattle_rlwe_size(const wattle_rlwe_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}
