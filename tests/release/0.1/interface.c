/* The C interface of release 0.1.0. This file compiles, on any target, only while wattle.h keeps all of it.
 * Never change a line: a later release adds a folder of its own. */
#include <wattle.h>

#include "../promise.h"

/* clang-format off */

/* Results and sizes. */
VALUE(WATTLE_OK, 0);
VALUE(WATTLE_ERR_SIZE, -1);
VALUE(WATTLE_ERR_KEY, -2);
VALUE(WATTLE_ERR_DECRYPT, -3);
VALUE(WATTLE_ERR_RNG, -4);
VALUE(WATTLE_ERR_IO, -5);
VALUE(WATTLE_ERR_FLASH, -6);
VALUE(WATTLE_ERR_STORE, -7);
VALUE(WATTLE_ERR_LIMIT, -8);
VALUE(WATTLE_PUBLIC_KEY_BYTES, 0);
VALUE(WATTLE_PRIVATE_KEY_BYTES, 1);
VALUE(WATTLE_CIPHERTEXT_BYTES, 2);
VALUE(WATTLE_MESSAGE_BYTES, 3);
VALUE(WATTLE_KEYGEN_WORK, 4);
VALUE(WATTLE_ENCRYPT_WORK, 5);
VALUE(WATTLE_DECRYPT_WORK, 6);
VALUE(WATTLE_STREAM_WORK, 7);

/* Structures. */
STRUCTURE(wattle_rng,
    int (*fill)(void *ctx, uint8_t *out, size_t len);
    void *ctx;);
MEMBER(wattle_rng, fill);
MEMBER(wattle_rng, ctx);

STRUCTURE(wattle_sink,
    int (*write)(void *ctx, const uint8_t *data, size_t len);
    void *ctx;);
MEMBER(wattle_sink, write);
MEMBER(wattle_sink, ctx);

STRUCTURE(wattle_source,
    int (*read)(const void *ctx, uint8_t *out, size_t offset, size_t len);
    const void *ctx;
    size_t len;);
MEMBER(wattle_source, read);
MEMBER(wattle_source, ctx);
MEMBER(wattle_source, len);

STRUCTURE(wattle_buffer,
    uint8_t *data;
    size_t cap;
    size_t len;);
MEMBER(wattle_buffer, data);
MEMBER(wattle_buffer, cap);
MEMBER(wattle_buffer, len);

STRUCTURE(wattle_hpke,
    uint8_t key[32];
    uint8_t nonce[12];
    uint8_t seq[8];
    uint8_t kem_id[2];
    uint8_t state;);
MEMBER(wattle_hpke, key);
MEMBER(wattle_hpke, nonce);
MEMBER(wattle_hpke, seq);
MEMBER(wattle_hpke, kem_id);
MEMBER(wattle_hpke, state);

STRUCTURE(wattle_hpke_exporter,
    uint8_t secret[64];
    uint8_t suite[10];);
MEMBER(wattle_hpke_exporter, secret);
MEMBER(wattle_hpke_exporter, suite);

STRUCTURE(wattle_hpke_inputs,
    const uint8_t *info;
    size_t info_len;
    const uint8_t *psk;
    size_t psk_len;
    const uint8_t *psk_id;
    size_t psk_id_len;);
MEMBER(wattle_hpke_inputs, info);
MEMBER(wattle_hpke_inputs, info_len);
MEMBER(wattle_hpke_inputs, psk);
MEMBER(wattle_hpke_inputs, psk_len);
MEMBER(wattle_hpke_inputs, psk_id);
MEMBER(wattle_hpke_inputs, psk_id_len);

STRUCTURE(wattle_store,
    int (*read)(void *ctx, uint8_t *out, size_t offset, size_t len);
    int (*write)(void *ctx, const uint8_t *data, size_t offset, size_t len);
    void *ctx;
    size_t len;);
MEMBER(wattle_store, read);
MEMBER(wattle_store, write);
MEMBER(wattle_store, ctx);
MEMBER(wattle_store, len);

STRUCTURE(wattle_link_gateway,
    const wattle_hpke_sender_kem *kem;
    const wattle_hpke_kdf *kdf;
    wattle_source public_key;);
MEMBER(wattle_link_gateway, kem);
MEMBER(wattle_link_gateway, kdf);
MEMBER(wattle_link_gateway, public_key);

STRUCTURE(wattle_link_config,
    const wattle_link_gateway *gateway;
    wattle_store store;
    wattle_sink frames;
    size_t frame_bytes;
    uint16_t repeat_every;
    wattle_rng entropy;);
MEMBER(wattle_link_config, gateway);
MEMBER(wattle_link_config, store);
MEMBER(wattle_link_config, frames);
MEMBER(wattle_link_config, frame_bytes);
MEMBER(wattle_link_config, repeat_every);
MEMBER(wattle_link_config, entropy);

STRUCTURE(wattle_link,
    const wattle_link_config *config;
    uint32_t sequence;
    wattle_hpke hpke;
    uint16_t since_enc;
    uint8_t state;
    uint8_t address[6];
    uint8_t coins[32];);
MEMBER(wattle_link, config);
MEMBER(wattle_link, sequence);
MEMBER(wattle_link, hpke);
MEMBER(wattle_link, since_enc);
MEMBER(wattle_link, state);
MEMBER(wattle_link, address);
MEMBER(wattle_link, coins);

STRUCTURE(wattle_drbg,
    uint8_t key[32];);
MEMBER(wattle_drbg, key);

/* Functions. */
FUNCTION(void, wattle_wipe, (void *data, size_t len));
FUNCTION(int, wattle_ram_read, (const void *data, uint8_t *out, size_t offset, size_t len));
FUNCTION(int, wattle_flash_read, (const void *data, uint8_t *out, size_t offset, size_t len));
FUNCTION(int, wattle_buffer_write, (void *buffer, const uint8_t *data, size_t len));
#if WATTLE_HAS_SYSTEM_RNG
FUNCTION(int, wattle_system_fill, (void *unused, uint8_t *out, size_t len));
#endif
FUNCTION(size_t, wattle_hpke_sender_work, (const wattle_hpke_sender_kem *kem));
FUNCTION(size_t, wattle_hpke_recipient_work, (const wattle_hpke_recipient_kem *kem));
FUNCTION(int, wattle_hpke_encap, (const wattle_hpke_sender_kem *kem, wattle_hpke *ctx, const wattle_sink *enc,
    const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len));
FUNCTION(int, wattle_hpke_decap, (const wattle_hpke_recipient_kem *kem, wattle_hpke *ctx, const uint8_t *enc,
    size_t enc_len, const uint8_t *sk, size_t sk_len, void *work, size_t work_len));
FUNCTION(int, wattle_hpke_schedule, (const wattle_hpke_kdf *kdf, wattle_hpke *ctx,
    wattle_hpke_exporter *exporter, const wattle_hpke_inputs *inputs, void *work, size_t work_len));
FUNCTION(int, wattle_hpke_seal, (wattle_hpke *ctx, uint8_t *ct, size_t ct_cap, const uint8_t *msg,
    size_t msg_len, const uint8_t *aad, size_t aad_len));
FUNCTION(int, wattle_hpke_open, (wattle_hpke *ctx, uint8_t *msg, size_t msg_cap, const uint8_t *ct,
    size_t ct_len, const uint8_t *aad, size_t aad_len));
FUNCTION(int, wattle_hpke_open_at, (const wattle_hpke *ctx, uint64_t seq, uint8_t *msg, size_t msg_cap,
    const uint8_t *ct, size_t ct_len, const uint8_t *aad, size_t aad_len));
FUNCTION(int, wattle_hpke_export, (const wattle_hpke_kdf *kdf, const wattle_hpke_exporter *exporter,
    uint8_t *out, size_t out_len, const uint8_t *context, size_t context_len, void *work, size_t work_len));
FUNCTION(void, wattle_link_init, (wattle_link *link, const wattle_link_config *config));
FUNCTION(int, wattle_link_send, (wattle_link *link, const uint8_t *reading, size_t len, void *work,
    size_t work_len));
FUNCTION(int, wattle_link_start, (wattle_link *link, void *work, size_t work_len));
FUNCTION(int, wattle_link_repeat, (wattle_link *link, void *work, size_t work_len));
FUNCTION(int, wattle_slip_write, (void *sink, const uint8_t *frame, size_t len));
FUNCTION(int, wattle_store_id, (const wattle_store *store, uint32_t *id));
FUNCTION(int, wattle_store_provision, (const wattle_store *store, uint32_t id, const uint8_t psk[32],
    const uint8_t seed[32]));
FUNCTION(int, wattle_link_check_fragment, (const uint8_t psk[32], const uint8_t *frame, size_t len));
FUNCTION(size_t, wattle_mlkem_size, (const wattle_mlkem_set *set, wattle_size what));
FUNCTION(int, wattle_mlkem_keygen, (const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
    size_t sk_cap, const wattle_rng *rng, void *work, size_t work_len));
FUNCTION(int, wattle_mlkem_keygen_from_seed, (const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap,
    uint8_t *sk, size_t sk_cap, const uint8_t seed[64], void *work, size_t work_len));
FUNCTION(int, wattle_mlkem_encaps, (const wattle_mlkem_set *set, uint8_t *ct, size_t ct_cap,
    uint8_t secret[32], const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work,
    size_t work_len));
FUNCTION(int, wattle_mlkem_encaps_stream, (const wattle_mlkem_set *set, const wattle_sink *ct,
    uint8_t secret[32], const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len));
FUNCTION(int, wattle_mlkem_decaps, (const wattle_mlkem_set *set, uint8_t secret[32], const uint8_t *ct,
    size_t ct_len, const uint8_t *sk, size_t sk_len, void *work, size_t work_len));
FUNCTION(size_t, wattle_ntru_size, (const wattle_ntru_set *set, wattle_size what));
FUNCTION(int, wattle_ntru_keygen, (const wattle_ntru_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
    size_t sk_cap, const wattle_rng *rng, void *work, size_t work_len));
FUNCTION(int, wattle_ntru_encrypt, (const wattle_ntru_set *set, uint8_t *ct, size_t ct_cap,
    const uint8_t *msg, size_t msg_len, const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work,
    size_t work_len));
FUNCTION(int, wattle_ntru_encrypt_stream, (const wattle_ntru_set *set, const wattle_sink *ct,
    const uint8_t *msg, size_t msg_len, const wattle_source *pk, const wattle_rng *rng, void *work,
    size_t work_len));
FUNCTION(int, wattle_ntru_decrypt, (const wattle_ntru_set *set, uint8_t *msg, size_t msg_cap, size_t *msg_len,
    const uint8_t *ct, size_t ct_len, const uint8_t *sk, size_t sk_len, void *work, size_t work_len));
FUNCTION(size_t, wattle_rlwe_size, (const wattle_rlwe_set *set, wattle_size what));
FUNCTION(int, wattle_rlwe_keygen, (const wattle_rlwe_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
    size_t sk_cap, const wattle_rng *rng, void *work, size_t work_len));
FUNCTION(int, wattle_rlwe_encrypt, (const wattle_rlwe_set *set, uint8_t *ct, size_t ct_cap,
    const uint8_t *msg, size_t msg_len, const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work,
    size_t work_len));
FUNCTION(int, wattle_rlwe_encrypt_stream, (const wattle_rlwe_set *set, const wattle_sink *ct,
    const uint8_t *msg, size_t msg_len, const wattle_source *pk, const wattle_rng *rng, void *work,
    size_t work_len));
FUNCTION(int, wattle_rlwe_decrypt, (const wattle_rlwe_set *set, uint8_t *msg, size_t msg_cap, size_t *msg_len,
    const uint8_t *ct, size_t ct_len, const uint8_t *sk, size_t sk_len, void *work, size_t work_len));
FUNCTION(size_t, wattle_sntrup_size, (const wattle_sntrup_set *set, wattle_size what));
FUNCTION(int, wattle_sntrup_keygen, (const wattle_sntrup_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
    size_t sk_cap, const wattle_rng *rng, void *work, size_t work_len));
FUNCTION(int, wattle_sntrup_encaps, (const wattle_sntrup_set *set, uint8_t *ct, size_t ct_cap,
    uint8_t secret[32], const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work,
    size_t work_len));
FUNCTION(int, wattle_sntrup_encaps_stream, (const wattle_sntrup_set *set, const wattle_sink *ct,
    uint8_t secret[32], const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len));
FUNCTION(int, wattle_sntrup_decaps, (const wattle_sntrup_set *set, uint8_t secret[32], const uint8_t *ct,
    size_t ct_len, const uint8_t *sk, size_t sk_len, void *work, size_t work_len));
FUNCTION(void, wattle_drbg_init, (wattle_drbg *drbg, const uint8_t seed[32]));
FUNCTION(int, wattle_drbg_fill, (void *drbg, uint8_t *out, size_t len));

/* Descriptors. */
CONSTANT(wattle_hpke_kdf, wattle_hpke_shake256);
CONSTANT(wattle_hpke_kdf, wattle_hpke_hkdf_sha256);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_mlkem512_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_mlkem512_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_mlkem768_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_mlkem768_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_mlkem1024_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_mlkem1024_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_sntrup653_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_sntrup653_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_sntrup761_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_sntrup761_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_sntrup857_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_sntrup857_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_sntrup953_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_sntrup953_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_sntrup1013_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_sntrup1013_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_sntrup1277_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_sntrup1277_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees401ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees401ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees541ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees541ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees659ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees659ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees401ep2_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees401ep2_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees449ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees449ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees613ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees613ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees761ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees761ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees439ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees439ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees443ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees443ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees677ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees677ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees887ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees887ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees1087ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees1087ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees593ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees593ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees587ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees587ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees1087ep2_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees1087ep2_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees1171ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees1171ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees1499ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees1499ep1_recipient);
CONSTANT(wattle_hpke_sender_kem, wattle_hpke_ees743ep1_sender);
CONSTANT(wattle_hpke_recipient_kem, wattle_hpke_ees743ep1_recipient);
CONSTANT(wattle_mlkem_set, wattle_mlkem512);
CONSTANT(wattle_mlkem_set, wattle_mlkem768);
CONSTANT(wattle_mlkem_set, wattle_mlkem1024);
CONSTANT(wattle_ntru_set, wattle_ees401ep1);
CONSTANT(wattle_ntru_set, wattle_ees401ep2);
CONSTANT(wattle_ntru_set, wattle_ees439ep1);
CONSTANT(wattle_ntru_set, wattle_ees443ep1);
CONSTANT(wattle_ntru_set, wattle_ees449ep1);
CONSTANT(wattle_ntru_set, wattle_ees541ep1);
CONSTANT(wattle_ntru_set, wattle_ees587ep1);
CONSTANT(wattle_ntru_set, wattle_ees593ep1);
CONSTANT(wattle_ntru_set, wattle_ees613ep1);
CONSTANT(wattle_ntru_set, wattle_ees659ep1);
CONSTANT(wattle_ntru_set, wattle_ees677ep1);
CONSTANT(wattle_ntru_set, wattle_ees743ep1);
CONSTANT(wattle_ntru_set, wattle_ees761ep1);
CONSTANT(wattle_ntru_set, wattle_ees887ep1);
CONSTANT(wattle_ntru_set, wattle_ees1087ep1);
CONSTANT(wattle_ntru_set, wattle_ees1087ep2);
CONSTANT(wattle_ntru_set, wattle_ees1171ep1);
CONSTANT(wattle_ntru_set, wattle_ees1499ep1);
CONSTANT(wattle_rlwe_set, wattle_rlwe256);
CONSTANT(wattle_rlwe_set, wattle_rlwe512);
CONSTANT(wattle_rlwe_set, wattle_rlwe256_vartime);
CONSTANT(wattle_rlwe_set, wattle_rlwe512_vartime);
CONSTANT(wattle_sntrup_set, wattle_sntrup653);
CONSTANT(wattle_sntrup_set, wattle_sntrup761);
CONSTANT(wattle_sntrup_set, wattle_sntrup857);
CONSTANT(wattle_sntrup_set, wattle_sntrup953);
CONSTANT(wattle_sntrup_set, wattle_sntrup1013);
CONSTANT(wattle_sntrup_set, wattle_sntrup1277);

/* Lengths. */
VALUE(WATTLE_DRBG_SEED_BYTES, 32);
VALUE(WATTLE_EES1087EP1_CIPHERTEXT_BYTES, 1495);
VALUE(WATTLE_EES1087EP1_MESSAGE_BYTES, 178);
VALUE(WATTLE_EES1087EP1_PRIVATE_KEY_BYTES, 1674);
VALUE(WATTLE_EES1087EP1_PUBLIC_KEY_BYTES, 1500);
VALUE(WATTLE_EES1087EP2_CIPHERTEXT_BYTES, 1495);
VALUE(WATTLE_EES1087EP2_MESSAGE_BYTES, 170);
VALUE(WATTLE_EES1087EP2_PRIVATE_KEY_BYTES, 1718);
VALUE(WATTLE_EES1087EP2_PUBLIC_KEY_BYTES, 1500);
VALUE(WATTLE_EES1171EP1_CIPHERTEXT_BYTES, 1611);
VALUE(WATTLE_EES1171EP1_MESSAGE_BYTES, 186);
VALUE(WATTLE_EES1171EP1_PRIVATE_KEY_BYTES, 1851);
VALUE(WATTLE_EES1171EP1_PUBLIC_KEY_BYTES, 1616);
VALUE(WATTLE_EES1499EP1_CIPHERTEXT_BYTES, 2062);
VALUE(WATTLE_EES1499EP1_MESSAGE_BYTES, 247);
VALUE(WATTLE_EES1499EP1_PRIVATE_KEY_BYTES, 2285);
VALUE(WATTLE_EES1499EP1_PUBLIC_KEY_BYTES, 2067);
VALUE(WATTLE_EES401EP1_CIPHERTEXT_BYTES, 552);
VALUE(WATTLE_EES401EP1_MESSAGE_BYTES, 60);
VALUE(WATTLE_EES401EP1_PRIVATE_KEY_BYTES, 638);
VALUE(WATTLE_EES401EP1_PUBLIC_KEY_BYTES, 557);
VALUE(WATTLE_EES401EP2_CIPHERTEXT_BYTES, 552);
VALUE(WATTLE_EES401EP2_MESSAGE_BYTES, 60);
VALUE(WATTLE_EES401EP2_PRIVATE_KEY_BYTES, 607);
VALUE(WATTLE_EES401EP2_PUBLIC_KEY_BYTES, 557);
VALUE(WATTLE_EES439EP1_CIPHERTEXT_BYTES, 604);
VALUE(WATTLE_EES439EP1_MESSAGE_BYTES, 65);
VALUE(WATTLE_EES439EP1_PRIVATE_KEY_BYTES, 659);
VALUE(WATTLE_EES439EP1_PUBLIC_KEY_BYTES, 609);
VALUE(WATTLE_EES443EP1_CIPHERTEXT_BYTES, 610);
VALUE(WATTLE_EES443EP1_MESSAGE_BYTES, 49);
VALUE(WATTLE_EES443EP1_PRIVATE_KEY_BYTES, 665);
VALUE(WATTLE_EES443EP1_PUBLIC_KEY_BYTES, 615);
VALUE(WATTLE_EES449EP1_CIPHERTEXT_BYTES, 618);
VALUE(WATTLE_EES449EP1_MESSAGE_BYTES, 67);
VALUE(WATTLE_EES449EP1_PRIVATE_KEY_BYTES, 713);
VALUE(WATTLE_EES449EP1_PUBLIC_KEY_BYTES, 623);
VALUE(WATTLE_EES541EP1_CIPHERTEXT_BYTES, 744);
VALUE(WATTLE_EES541EP1_MESSAGE_BYTES, 86);
VALUE(WATTLE_EES541EP1_PRIVATE_KEY_BYTES, 858);
VALUE(WATTLE_EES541EP1_PUBLIC_KEY_BYTES, 749);
VALUE(WATTLE_EES587EP1_CIPHERTEXT_BYTES, 808);
VALUE(WATTLE_EES587EP1_MESSAGE_BYTES, 76);
VALUE(WATTLE_EES587EP1_PRIVATE_KEY_BYTES, 883);
VALUE(WATTLE_EES587EP1_PUBLIC_KEY_BYTES, 813);
VALUE(WATTLE_EES593EP1_CIPHERTEXT_BYTES, 816);
VALUE(WATTLE_EES593EP1_MESSAGE_BYTES, 86);
VALUE(WATTLE_EES593EP1_PRIVATE_KEY_BYTES, 891);
VALUE(WATTLE_EES593EP1_PUBLIC_KEY_BYTES, 821);
VALUE(WATTLE_EES613EP1_CIPHERTEXT_BYTES, 843);
VALUE(WATTLE_EES613EP1_MESSAGE_BYTES, 97);
VALUE(WATTLE_EES613EP1_PRIVATE_KEY_BYTES, 971);
VALUE(WATTLE_EES613EP1_PUBLIC_KEY_BYTES, 848);
VALUE(WATTLE_EES659EP1_CIPHERTEXT_BYTES, 907);
VALUE(WATTLE_EES659EP1_MESSAGE_BYTES, 108);
VALUE(WATTLE_EES659EP1_PRIVATE_KEY_BYTES, 1007);
VALUE(WATTLE_EES659EP1_PUBLIC_KEY_BYTES, 912);
VALUE(WATTLE_EES677EP1_CIPHERTEXT_BYTES, 931);
VALUE(WATTLE_EES677EP1_MESSAGE_BYTES, 101);
VALUE(WATTLE_EES677EP1_PRIVATE_KEY_BYTES, 1072);
VALUE(WATTLE_EES677EP1_PUBLIC_KEY_BYTES, 936);
VALUE(WATTLE_EES743EP1_CIPHERTEXT_BYTES, 1022);
VALUE(WATTLE_EES743EP1_MESSAGE_BYTES, 106);
VALUE(WATTLE_EES743EP1_PRIVATE_KEY_BYTES, 1120);
VALUE(WATTLE_EES743EP1_PUBLIC_KEY_BYTES, 1027);
VALUE(WATTLE_EES761EP1_CIPHERTEXT_BYTES, 1047);
VALUE(WATTLE_EES761EP1_MESSAGE_BYTES, 125);
VALUE(WATTLE_EES761EP1_PRIVATE_KEY_BYTES, 1157);
VALUE(WATTLE_EES761EP1_PUBLIC_KEY_BYTES, 1052);
VALUE(WATTLE_EES887EP1_CIPHERTEXT_BYTES, 1220);
VALUE(WATTLE_EES887EP1_MESSAGE_BYTES, 141);
VALUE(WATTLE_EES887EP1_PRIVATE_KEY_BYTES, 1403);
VALUE(WATTLE_EES887EP1_PUBLIC_KEY_BYTES, 1225);
VALUE(WATTLE_HPKE_TAG_BYTES, 16);
VALUE(WATTLE_LINK_MAX_FRAME_BYTES, 4096);
VALUE(WATTLE_LINK_MIN_FRAME_BYTES, 32);
VALUE(WATTLE_LINK_OVERHEAD_BYTES, 26);
VALUE(WATTLE_LINK_PSK_BYTES, 32);
VALUE(WATTLE_LINK_SEED_BYTES, 32);
VALUE(WATTLE_MLKEM1024_CIPHERTEXT_BYTES, 1568);
VALUE(WATTLE_MLKEM1024_PRIVATE_KEY_BYTES, 3168);
VALUE(WATTLE_MLKEM1024_PUBLIC_KEY_BYTES, 1568);
VALUE(WATTLE_MLKEM512_CIPHERTEXT_BYTES, 768);
VALUE(WATTLE_MLKEM512_PRIVATE_KEY_BYTES, 1632);
VALUE(WATTLE_MLKEM512_PUBLIC_KEY_BYTES, 800);
VALUE(WATTLE_MLKEM768_CIPHERTEXT_BYTES, 1088);
VALUE(WATTLE_MLKEM768_PRIVATE_KEY_BYTES, 2400);
VALUE(WATTLE_MLKEM768_PUBLIC_KEY_BYTES, 1184);
VALUE(WATTLE_MLKEM_SECRET_BYTES, 32);
VALUE(WATTLE_MLKEM_SEED_BYTES, 64);
VALUE(WATTLE_RLWE256_CIPHERTEXT_BYTES, 832);
VALUE(WATTLE_RLWE256_MESSAGE_BYTES, 32);
VALUE(WATTLE_RLWE256_PRIVATE_KEY_BYTES, 416);
VALUE(WATTLE_RLWE256_PUBLIC_KEY_BYTES, 832);
VALUE(WATTLE_RLWE256_VARTIME_CIPHERTEXT_BYTES, 832);
VALUE(WATTLE_RLWE256_VARTIME_MESSAGE_BYTES, 32);
VALUE(WATTLE_RLWE256_VARTIME_PRIVATE_KEY_BYTES, 416);
VALUE(WATTLE_RLWE256_VARTIME_PUBLIC_KEY_BYTES, 832);
VALUE(WATTLE_RLWE512_CIPHERTEXT_BYTES, 1792);
VALUE(WATTLE_RLWE512_MESSAGE_BYTES, 64);
VALUE(WATTLE_RLWE512_PRIVATE_KEY_BYTES, 896);
VALUE(WATTLE_RLWE512_PUBLIC_KEY_BYTES, 1792);
VALUE(WATTLE_RLWE512_VARTIME_CIPHERTEXT_BYTES, 1792);
VALUE(WATTLE_RLWE512_VARTIME_MESSAGE_BYTES, 64);
VALUE(WATTLE_RLWE512_VARTIME_PRIVATE_KEY_BYTES, 896);
VALUE(WATTLE_RLWE512_VARTIME_PUBLIC_KEY_BYTES, 1792);
VALUE(WATTLE_SNTRUP1013_CIPHERTEXT_BYTES, 1455);
VALUE(WATTLE_SNTRUP1013_PRIVATE_KEY_BYTES, 2417);
VALUE(WATTLE_SNTRUP1013_PUBLIC_KEY_BYTES, 1623);
VALUE(WATTLE_SNTRUP1277_CIPHERTEXT_BYTES, 1847);
VALUE(WATTLE_SNTRUP1277_PRIVATE_KEY_BYTES, 3059);
VALUE(WATTLE_SNTRUP1277_PUBLIC_KEY_BYTES, 2067);
VALUE(WATTLE_SNTRUP653_CIPHERTEXT_BYTES, 897);
VALUE(WATTLE_SNTRUP653_PRIVATE_KEY_BYTES, 1518);
VALUE(WATTLE_SNTRUP653_PUBLIC_KEY_BYTES, 994);
VALUE(WATTLE_SNTRUP761_CIPHERTEXT_BYTES, 1039);
VALUE(WATTLE_SNTRUP761_PRIVATE_KEY_BYTES, 1763);
VALUE(WATTLE_SNTRUP761_PUBLIC_KEY_BYTES, 1158);
VALUE(WATTLE_SNTRUP857_CIPHERTEXT_BYTES, 1184);
VALUE(WATTLE_SNTRUP857_PRIVATE_KEY_BYTES, 1999);
VALUE(WATTLE_SNTRUP857_PUBLIC_KEY_BYTES, 1322);
VALUE(WATTLE_SNTRUP953_CIPHERTEXT_BYTES, 1349);
VALUE(WATTLE_SNTRUP953_PRIVATE_KEY_BYTES, 2254);
VALUE(WATTLE_SNTRUP953_PUBLIC_KEY_BYTES, 1505);
VALUE(WATTLE_LINK_NEVER, 65535);
VALUE(WATTLE_STORE_BYTES(2), 120);
VALUE(WATTLE_STORE_BYTES(5), 237);
VALUE(WATTLE_STORE_BYTES(255), 9987);

/* Workspaces, whose sizes may change. */
WORK(WATTLE_EES1087EP1_DECRYPT_WORK);
WORK(WATTLE_EES1087EP1_ENCRYPT_WORK);
WORK(WATTLE_EES1087EP1_KEYGEN_WORK);
WORK(WATTLE_EES1087EP1_STREAM_WORK);
WORK(WATTLE_EES1087EP2_DECRYPT_WORK);
WORK(WATTLE_EES1087EP2_ENCRYPT_WORK);
WORK(WATTLE_EES1087EP2_KEYGEN_WORK);
WORK(WATTLE_EES1087EP2_STREAM_WORK);
WORK(WATTLE_EES1171EP1_DECRYPT_WORK);
WORK(WATTLE_EES1171EP1_ENCRYPT_WORK);
WORK(WATTLE_EES1171EP1_KEYGEN_WORK);
WORK(WATTLE_EES1171EP1_STREAM_WORK);
WORK(WATTLE_EES1499EP1_DECRYPT_WORK);
WORK(WATTLE_EES1499EP1_ENCRYPT_WORK);
WORK(WATTLE_EES1499EP1_KEYGEN_WORK);
WORK(WATTLE_EES1499EP1_STREAM_WORK);
WORK(WATTLE_EES401EP1_DECRYPT_WORK);
WORK(WATTLE_EES401EP1_ENCRYPT_WORK);
WORK(WATTLE_EES401EP1_KEYGEN_WORK);
WORK(WATTLE_EES401EP1_STREAM_WORK);
WORK(WATTLE_EES401EP2_DECRYPT_WORK);
WORK(WATTLE_EES401EP2_ENCRYPT_WORK);
WORK(WATTLE_EES401EP2_KEYGEN_WORK);
WORK(WATTLE_EES401EP2_STREAM_WORK);
WORK(WATTLE_EES439EP1_DECRYPT_WORK);
WORK(WATTLE_EES439EP1_ENCRYPT_WORK);
WORK(WATTLE_EES439EP1_KEYGEN_WORK);
WORK(WATTLE_EES439EP1_STREAM_WORK);
WORK(WATTLE_EES443EP1_DECRYPT_WORK);
WORK(WATTLE_EES443EP1_ENCRYPT_WORK);
WORK(WATTLE_EES443EP1_KEYGEN_WORK);
WORK(WATTLE_EES443EP1_STREAM_WORK);
WORK(WATTLE_EES449EP1_DECRYPT_WORK);
WORK(WATTLE_EES449EP1_ENCRYPT_WORK);
WORK(WATTLE_EES449EP1_KEYGEN_WORK);
WORK(WATTLE_EES449EP1_STREAM_WORK);
WORK(WATTLE_EES541EP1_DECRYPT_WORK);
WORK(WATTLE_EES541EP1_ENCRYPT_WORK);
WORK(WATTLE_EES541EP1_KEYGEN_WORK);
WORK(WATTLE_EES541EP1_STREAM_WORK);
WORK(WATTLE_EES587EP1_DECRYPT_WORK);
WORK(WATTLE_EES587EP1_ENCRYPT_WORK);
WORK(WATTLE_EES587EP1_KEYGEN_WORK);
WORK(WATTLE_EES587EP1_STREAM_WORK);
WORK(WATTLE_EES593EP1_DECRYPT_WORK);
WORK(WATTLE_EES593EP1_ENCRYPT_WORK);
WORK(WATTLE_EES593EP1_KEYGEN_WORK);
WORK(WATTLE_EES593EP1_STREAM_WORK);
WORK(WATTLE_EES613EP1_DECRYPT_WORK);
WORK(WATTLE_EES613EP1_ENCRYPT_WORK);
WORK(WATTLE_EES613EP1_KEYGEN_WORK);
WORK(WATTLE_EES613EP1_STREAM_WORK);
WORK(WATTLE_EES659EP1_DECRYPT_WORK);
WORK(WATTLE_EES659EP1_ENCRYPT_WORK);
WORK(WATTLE_EES659EP1_KEYGEN_WORK);
WORK(WATTLE_EES659EP1_STREAM_WORK);
WORK(WATTLE_EES677EP1_DECRYPT_WORK);
WORK(WATTLE_EES677EP1_ENCRYPT_WORK);
WORK(WATTLE_EES677EP1_KEYGEN_WORK);
WORK(WATTLE_EES677EP1_STREAM_WORK);
WORK(WATTLE_EES743EP1_DECRYPT_WORK);
WORK(WATTLE_EES743EP1_ENCRYPT_WORK);
WORK(WATTLE_EES743EP1_KEYGEN_WORK);
WORK(WATTLE_EES743EP1_STREAM_WORK);
WORK(WATTLE_EES761EP1_DECRYPT_WORK);
WORK(WATTLE_EES761EP1_ENCRYPT_WORK);
WORK(WATTLE_EES761EP1_KEYGEN_WORK);
WORK(WATTLE_EES761EP1_STREAM_WORK);
WORK(WATTLE_EES887EP1_DECRYPT_WORK);
WORK(WATTLE_EES887EP1_ENCRYPT_WORK);
WORK(WATTLE_EES887EP1_KEYGEN_WORK);
WORK(WATTLE_EES887EP1_STREAM_WORK);
WORK(WATTLE_HPKE_KDF_WORK);
WORK(WATTLE_MLKEM1024_DECAPS_WORK);
WORK(WATTLE_MLKEM1024_ENCAPS_WORK);
WORK(WATTLE_MLKEM1024_KEYGEN_WORK);
WORK(WATTLE_MLKEM1024_STREAM_WORK);
WORK(WATTLE_MLKEM512_DECAPS_WORK);
WORK(WATTLE_MLKEM512_ENCAPS_WORK);
WORK(WATTLE_MLKEM512_KEYGEN_WORK);
WORK(WATTLE_MLKEM512_STREAM_WORK);
WORK(WATTLE_MLKEM768_DECAPS_WORK);
WORK(WATTLE_MLKEM768_ENCAPS_WORK);
WORK(WATTLE_MLKEM768_KEYGEN_WORK);
WORK(WATTLE_MLKEM768_STREAM_WORK);
WORK(WATTLE_RLWE256_DECRYPT_WORK);
WORK(WATTLE_RLWE256_ENCRYPT_WORK);
WORK(WATTLE_RLWE256_KEYGEN_WORK);
WORK(WATTLE_RLWE256_STREAM_WORK);
WORK(WATTLE_RLWE256_VARTIME_DECRYPT_WORK);
WORK(WATTLE_RLWE256_VARTIME_ENCRYPT_WORK);
WORK(WATTLE_RLWE256_VARTIME_KEYGEN_WORK);
WORK(WATTLE_RLWE256_VARTIME_STREAM_WORK);
WORK(WATTLE_RLWE512_DECRYPT_WORK);
WORK(WATTLE_RLWE512_ENCRYPT_WORK);
WORK(WATTLE_RLWE512_KEYGEN_WORK);
WORK(WATTLE_RLWE512_STREAM_WORK);
WORK(WATTLE_RLWE512_VARTIME_DECRYPT_WORK);
WORK(WATTLE_RLWE512_VARTIME_ENCRYPT_WORK);
WORK(WATTLE_RLWE512_VARTIME_KEYGEN_WORK);
WORK(WATTLE_RLWE512_VARTIME_STREAM_WORK);
WORK(WATTLE_SNTRUP1013_DECAPS_WORK);
WORK(WATTLE_SNTRUP1013_ENCAPS_WORK);
WORK(WATTLE_SNTRUP1013_KEYGEN_WORK);
WORK(WATTLE_SNTRUP1013_STREAM_WORK);
WORK(WATTLE_SNTRUP1277_DECAPS_WORK);
WORK(WATTLE_SNTRUP1277_ENCAPS_WORK);
WORK(WATTLE_SNTRUP1277_KEYGEN_WORK);
WORK(WATTLE_SNTRUP1277_STREAM_WORK);
WORK(WATTLE_SNTRUP653_DECAPS_WORK);
WORK(WATTLE_SNTRUP653_ENCAPS_WORK);
WORK(WATTLE_SNTRUP653_KEYGEN_WORK);
WORK(WATTLE_SNTRUP653_STREAM_WORK);
WORK(WATTLE_SNTRUP761_DECAPS_WORK);
WORK(WATTLE_SNTRUP761_ENCAPS_WORK);
WORK(WATTLE_SNTRUP761_KEYGEN_WORK);
WORK(WATTLE_SNTRUP761_STREAM_WORK);
WORK(WATTLE_SNTRUP857_DECAPS_WORK);
WORK(WATTLE_SNTRUP857_ENCAPS_WORK);
WORK(WATTLE_SNTRUP857_KEYGEN_WORK);
WORK(WATTLE_SNTRUP857_STREAM_WORK);
WORK(WATTLE_SNTRUP953_DECAPS_WORK);
WORK(WATTLE_SNTRUP953_ENCAPS_WORK);
WORK(WATTLE_SNTRUP953_KEYGEN_WORK);
WORK(WATTLE_SNTRUP953_STREAM_WORK);
WORK(WATTLE_HPKE_WORK(WATTLE_MLKEM768_STREAM_WORK));
WORK(WATTLE_HPKE_SEED_WORK(WATTLE_MLKEM512));
WORK(WATTLE_HPKE_SEED_WORK(WATTLE_MLKEM768));
WORK(WATTLE_HPKE_SEED_WORK(WATTLE_MLKEM1024));
WORK(WATTLE_LINK_WORK(WATTLE_MLKEM768_STREAM_WORK, 50));
/* clang-format on */

/* The other macros. */
WATTLE_WORKSPACE(workspace, 100);
VALUE(sizeof workspace, 100);
VALUE(__alignof__(workspace) % WATTLE_WORK_ALIGN, 0);
const uint8_t in_flash[] WATTLE_FLASH(in_flash) = {1};
const char version[] = WATTLE_VERSION;
#ifdef __linux__
VALUE(WATTLE_HAS_SYSTEM_RNG, 1);
#endif
