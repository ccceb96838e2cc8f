/* Wattle: post-quantum public-key encryption for the smallest computers.
 *
 * This is the one include. The headers that it names are the public ones, and each says so in its first line.
 * What they declare with WATTLE_API is the public interface, as are the Arduino classes, and the calls of
 * wattle/boards/board.h that the manual names. Every other header and symbol under wattle/ is internal and
 * may change in any release, even where a public header includes it.
 */
#ifndef WATTLE_H
#define WATTLE_H

#include "wattle/core/base.h"
#include "wattle/core/io.h"
#include "wattle/hpke/gateway_key.h"
#include "wattle/hpke/hpke.h"
#include "wattle/link/link.h"
#include "wattle/mlkem/mlkem.h"
#include "wattle/node/node.h"
#include "wattle/node/slip.h"
#include "wattle/ntru/ntru.h"
#include "wattle/ntru/ntru_sets.h"
#include "wattle/rlwe/rlwe.h"
#include "wattle/sntrup/sntrup.h"
#include "wattle/storage/storage.h"
#include "wattle/sym/drbg.h"
#include "wattle/xwing/xwing.h"

#if defined(ARDUINO) && defined(__cplusplus)
#include "wattle/arduino/arduino_device.h"
#include "wattle/arduino/arduino_link.h"
#include "wattle/arduino/arduino_node.h"
#include "wattle/arduino/arduino_send.h"
#endif

#endif
