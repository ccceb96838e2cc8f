/* Wattle: post-quantum public-key encryption for the smallest computers.
 *
 * This is the one include. What it declares with WATTLE_API is the public interface, as are the calls of
 * wattle/boards/board.h that the manual names. Every other header and symbol under wattle/ is internal and
 * may change in any release.
 */
#ifndef WATTLE_H
#define WATTLE_H

#include "wattle/core/base.h"
#include "wattle/core/io.h"
#include "wattle/hpke/hpke.h"
#include "wattle/link/link.h"
#include "wattle/mlkem/mlkem.h"
#include "wattle/node/node.h"
#include "wattle/ntru/ntru.h"
#include "wattle/rlwe/rlwe.h"
#include "wattle/sntrup/sntrup.h"
#include "wattle/sym/drbg.h"
#include "wattle/xwing/xwing.h"

#if defined(ARDUINO) && defined(__cplusplus)
#include "wattle/arduino/arduino_link.h"
#include "wattle/arduino/arduino_node.h"
#endif

#endif
