/* The harnesses in this folder include the library's files whole, for WP. It follows each public call with
 * buffers of every length at once.
 *
 * The contracts under "The claims" are proved. Those above are assumed: each says which of the caller's bytes
 * a function needs, and which it may change to anything. */
#include <string.h>

#include "wattle/core/callback.h"
#include "wattle/core/ct.h"
#include "wattle/core/spills.h"

/*@ predicate readable(uint8_t *data, integer len) = \valid_read(data + (0 .. len - 1));
    predicate writable(uint8_t *data, integer len) = \valid(data + (0 .. len - 1)); */

/* C's rule for a difference below zero, which WP does not know. */
/*@ axiomatic wrapping {
      axiom below_zero: \forall integer x; -SIZE_MAX <= x < 0 ==> (size_t)x == x + SIZE_MAX + 1;
    } */

/* WP keeps each type in a memory of its own, so the functions on bytes must say uint8_t. */

/*@ requires writable(to, len) && readable(from, len);
    requires \separated(to + (0 .. len - 1), from + (0 .. len - 1));
    assigns to[0 .. len - 1]; */
void copy_bytes(uint8_t *to, const uint8_t *from, size_t len);

/*@ requires writable(to, len);
    assigns to[0 .. len - 1]; */
void set_bytes(uint8_t *to, size_t len);

/* A structure is wiped only when it is no longer needed, and always whole. */
/*@ requires whole;
    assigns \nothing; */
void drop(int whole);

#define memcpy(to, from, len) copy_bytes(to, from, len)
#define memset(to, byte, len) set_bytes(to, len)
#define wattle_wipe(data, len)                                                                               \
    (sizeof *(data) == 1 ? set_bytes((uint8_t *)(data), len) : drop((len) == sizeof *(data)))
#define wattle_wipe_work(work, len) set_bytes((uint8_t *)(work), len)

/* A callback reads all that it is given, and returns anything. */
/*@ requires readable(data, len);
    assigns \nothing; */
int wattle_write(const wattle_sink *sink, const uint8_t *data, size_t len);

/*@ requires readable(a, len) && readable(b, len) && len <= 16;
    assigns \nothing; */
uint8_t wattle_ct_differ(const uint8_t *a, const uint8_t *b, size_t len);
