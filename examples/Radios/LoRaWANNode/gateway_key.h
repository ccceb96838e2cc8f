/* A placeholder that lets the sketch compile. The key is malformed on purpose: a renewal fails with
 * WATTLE_ERR_KEY. Replace this file with the output of `wattle header -k gateway.pub --prepared`. */
#include <wattle.h>

#define GATEWAY_KEY_WORK WATTLE_MLKEM768_STREAM_WORK

static const uint8_t gateway_key_bytes[1184] WATTLE_FLASH(gateway_key_bytes) = {0xff, 0xff};

static const wattle_link_gateway gateway_key = {
    &wattle_hpke_mlkem768_sender, &wattle_hpke_shake256, {wattle_flash_read, gateway_key_bytes, 1184}};
