/* Cutting `enc` into numbered, authenticated frames as it is made. */
#ifndef WATTLE_FRAGMENT_H
#define WATTLE_FRAGMENT_H

#include "frame.h"

/* Secret for its key. */
typedef struct {
    const wattle_link_config *config;
    uint8_t *frame; /* room for config->frame_bytes */
    size_t len;     /* bytes in it so far, the header included */
    uint8_t mac_key[FRAGMENT_MAC_KEY_BYTES];
} wattle_fragmenter;

void wattle_fragment_key(uint8_t mac_key[FRAGMENT_MAC_KEY_BYTES], const uint8_t psk[WATTLE_LINK_PSK_BYTES]);

/* Begin with fragment 0 of the link's session. The caller sets mac_key. */
void wattle_fragment_begin(wattle_fragmenter *out, const wattle_link *link, uint8_t *frame);

/* A sink's callback for `enc`. It passes heartbeats on. */
int wattle_fragment_write(void *fragmenter, const uint8_t *data, size_t len);

/* Send what has been gathered, if anything. Returns WATTLE_OK or WATTLE_ERR_IO. */
WATTLE_MUST_CHECK int wattle_fragment_flush(wattle_fragmenter *out);

#endif
