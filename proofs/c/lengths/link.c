/* The first link's sender, with frames and readings of any size. */
#include "fragments.h"

#include "wattle/link/link.c"

/*@ predicate is_link(wattle_link *link, uint8_t *work, integer work_len) =
      \valid(link) && \valid_read(link->config) && writable(work, work_len) &&
      (link->config->gateway == \null || \valid_read(link->config->gateway)) &&
      \separated(link, link->config) && \separated(link, work + (0 .. work_len - 1)); */

enum { SCRATCH_BYTES = OWN_WORK };

#define BYTES(work, len) ((uint8_t *)(work))[0..(len)-1]

/*@ requires \valid(link) && writable((uint8_t *)work, SCRATCH_BYTES);
    assigns *link, BYTES(work, SCRATCH_BYTES);
    ensures link->config == \old(link->config); */
static int begin_session(wattle_link *link, void *work);

/*@ requires \valid(link) && \valid(out) && writable((uint8_t *)header, SCRATCH_BYTES);
    assigns link->state, out->mac_key[..], BYTES(header, SCRATCH_BYTES); */
static int load_mac_key(wattle_link *link, wattle_fragmenter *out, wattle_store_header *header);

/*@ requires \valid(link) && writable((uint8_t *)scratch, SCRATCH_BYTES);
    assigns link->state, link->hpke, BYTES(scratch, SCRATCH_BYTES); */
static int schedule(wattle_link *link, schedule_scratch *scratch);

/* Models of what lies outside link/. */

/*@ requires \valid(cipher) && \valid(out);
    assigns cipher->counter, out->bytes[..]; */
void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out);

/*@ assigns \nothing;
    ensures \result == WATTLE_OK ==> least <= work_len; */
int wattle_hpke_check_sender_work(const wattle_hpke_sender_kem *kem, size_t least, const void *work,
                                  size_t work_len);

/* To the fragmenter, a KEM is any number of calls of wattle_fragment_write. */
/*@ requires is_fragmenter(FRAGMENTER(enc->ctx)) && writable((uint8_t *)work, work_len);
    requires (uint8_t *)work + work_len == FRAGMENTER(enc->ctx)->frame;
    assigns *ctx, BYTES(work, work_len), FRAGMENT(FRAGMENTER(enc->ctx));
    ensures is_fragmenter(\old(FRAGMENTER(enc->ctx))); */
int wattle_hpke_encap(const wattle_hpke_sender_kem *kem, wattle_hpke *ctx, const wattle_sink *enc,
                      const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len);

/*@ requires \valid(ctx) && writable(ct, ct_cap) && readable(msg, len) && readable(aad, aad_len);
    assigns *ctx, ct[0 .. ct_cap - 1]; */
int wattle_hpke_seal(wattle_hpke *ctx, uint8_t *ct, size_t ct_cap, const uint8_t *msg, size_t len,
                     const uint8_t *aad, size_t aad_len);

/* The claims. */

//@ requires \valid((coin_stream *)stream) && writable(out, len);
static int draw_coins(void *stream, uint8_t *out, size_t len);

/*@ requires is_link(link, (uint8_t *)work, work_len);
    assigns *link, BYTES(work, work_len);
    ensures link->config == \old(link->config); */
int wattle_link_repeat(wattle_link *link, void *work, size_t work_len);

//@ requires is_link(link, (uint8_t *)work, work_len) && readable(reading, len);
int wattle_link_send(wattle_link *link, const uint8_t *reading, size_t len, void *work, size_t work_len);

//@ requires is_link(link, (uint8_t *)work, work_len);
int wattle_link_start(wattle_link *link, void *work, size_t work_len);
