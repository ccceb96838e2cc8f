/* The first link's fragments: checking one from the air, and cutting `enc` into them. */
#include "bytes.h"
#include "wattle/link/fragment.c"

/*@ predicate is_fragmenter(wattle_fragmenter *out) =
      \valid(out) && \valid_read(out->config) && writable(out->frame, out->config->frame_bytes) &&
      FRAGMENT_HEADER_BYTES <= out->len <= out->config->frame_bytes - FRAGMENT_MAC_BYTES &&
      \base_addr(out) != \base_addr(out->config) && \base_addr(out) != \base_addr(out->frame); */

#define FRAGMENTER(context) ((wattle_fragmenter *)(context))
#define FRAGMENT(out)       (out)->len, (out)->frame[0..(out)->config->frame_bytes - 1]

/*@ requires writable(mac_key, FRAGMENT_MAC_KEY_BYTES) && readable(psk, WATTLE_LINK_PSK_BYTES);
    assigns mac_key[0 .. FRAGMENT_MAC_KEY_BYTES - 1]; */
void wattle_fragment_key(uint8_t mac_key[FRAGMENT_MAC_KEY_BYTES], const uint8_t psk[WATTLE_LINK_PSK_BYTES]);

/*@ requires writable(out, WATTLE_SIPHASH_BYTES) && readable(data, len);
    requires readable(key, WATTLE_SIPHASH_KEY_BYTES);
    assigns out[0 .. WATTLE_SIPHASH_BYTES - 1]; */
void wattle_siphash(uint8_t *out, const uint8_t *data, size_t len, const uint8_t *key);

/* The claims. */

//@ requires readable(psk, WATTLE_LINK_PSK_BYTES) && readable(frame, len);
int wattle_link_check_fragment(const uint8_t psk[WATTLE_LINK_PSK_BYTES], const uint8_t *frame, size_t len);

/*@ requires is_fragmenter(out);
    assigns FRAGMENT(out);
    ensures is_fragmenter(out); */
int wattle_fragment_flush(wattle_fragmenter *out);

/*@ requires is_fragmenter(FRAGMENTER(fragmenter)) && readable(data, len);
    requires \separated(data + (0 .. len - 1),
                        FRAGMENTER(fragmenter)->frame + (0 .. FRAGMENTER(fragmenter)->config->frame_bytes -
   1)); assigns FRAGMENT(FRAGMENTER(fragmenter)); ensures is_fragmenter(FRAGMENTER(fragmenter)); */
int wattle_fragment_write(void *fragmenter, const uint8_t *data, size_t len);
