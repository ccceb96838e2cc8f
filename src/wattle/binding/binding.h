/* Header for the Python package alone. */
/* What spares the Python package from knowing any structure: the sizes of those that it owns, and calls that
 * take the others' members one by one. They exist only on a host. They are exported, but are not part of the
 * public interface. */
#ifndef WATTLE_BINDING_H
#define WATTLE_BINDING_H

#include "../core/io.h"
#include "../hpke/hpke.h"

#if WATTLE_HAS_SYSTEM_RNG
WATTLE_API const size_t wattle_binding_sizeof_hpke;
WATTLE_API const size_t wattle_binding_sizeof_hpke_exporter;
WATTLE_API const size_t wattle_binding_sizeof_file_key;
WATTLE_API const size_t wattle_binding_sizeof_node_memo;

WATTLE_API const wattle_rng wattle_binding_system_rng;

/* wattle_hpke_encap, with `enc` and `pk` in RAM. */
WATTLE_API WATTLE_MUST_CHECK int wattle_binding_encap(const wattle_hpke_sender_kem *kem, wattle_hpke *ctx,
                                                      uint8_t *enc, size_t enc_cap, const uint8_t *pk,
                                                      size_t pk_len, const wattle_rng *rng, void *work,
                                                      size_t work_len);

/* wattle_hpke_schedule, with the members of its inputs. */
WATTLE_API WATTLE_MUST_CHECK int wattle_binding_schedule(const wattle_hpke_kdf *kdf, wattle_hpke *ctx,
                                                         wattle_hpke_exporter *exporter, const uint8_t *info,
                                                         size_t info_len, const uint8_t *psk, size_t psk_len,
                                                         const uint8_t *psk_id, size_t psk_id_len, void *work,
                                                         size_t work_len);

/* Fill `image` with what an erased EEPROM of `len` bytes holds after wattle_node_provision. */
WATTLE_API WATTLE_MUST_CHECK int wattle_binding_node_image(uint8_t *image, size_t len,
                                                           const uint8_t *identity, size_t identity_len);

/* The same after the first link's wattle_store_provision, and WATTLE_STORE_BYTES for its `len`. */
WATTLE_API WATTLE_MUST_CHECK int wattle_binding_store_image(uint8_t *image, size_t len, uint32_t id,
                                                            const uint8_t *psk, const uint8_t *seed);
WATTLE_API size_t wattle_binding_store_bytes(size_t records);
#endif

#endif
