/* A set's constants, and the state of one call. */
#ifndef WATTLE_NTRU_CALL_H
#define WATTLE_NTRU_CALL_H

#include "../core/callback.h"
#include "../core/set.h"
#include "../core/spills.h"
#include "../sym/md.h"
#include "ntru.h"
#include "ntru_codec.h"

#define NTRU_HEADER_BYTES 5 /* of a key: its tag, the OID's length and the OID */
#define NTRU_OID_BYTES    3
#define NTRU_MOST_TRIES   64 /* ees449ep1 retries most often, and fails this many with odds of 2^-172 */

enum { NTRU_TAG_PUBLIC = 0x01, NTRU_TAG_PRIVATE = 0x02, NTRU_TAG_TRITS = 0xfe, NTRU_TAG_INDICES = 0xff };

struct wattle_ntru_set {
    wattle_sizes sizes;
    wattle_md md;
    uint16_t n;
    uint16_t terms;       /* indices in a secret: twice the sum of d */
    uint16_t dg;          /* g has dg + 1 coefficients +1 and dg coefficients -1 */
    uint16_t limit;       /* the greatest multiple of N that a candidate's bits can hold */
    uint16_t index_bytes; /* F as indices */
    uint16_t trit_bytes;  /* F, or the mask, at five trits a byte */
    uint8_t d[3];         /* each factor has d coefficients +1 and d coefficients -1; d[1] is 0 if plain */
    uint8_t dm0;          /* the fewest times that each trit must occur in the masked message */
    uint8_t salt_bytes;
    uint8_t trunc_bytes; /* of the public key, hashed into the blinding seed; half a key seed */
    uint8_t candidate_bits;
    uint8_t index_bits;
    /* Hash calls are fixed in number: the fewest that fall short less often than once in 2^64. */
    uint8_t index_calls, mask_calls, g_calls;
    uint8_t oid[1 + NTRU_OID_BYTES]; /* with its length in front, as in a key */
};

typedef struct {
    wattle_ntru_set set;
    int status;                   /* the first failure of a callback; none is called after it */
    const wattle_sink *heartbeat; /* where heartbeats go, or NULL */
    uint8_t *salt;                /* the regions of ntru_layout.h */
    wattle_u16 *spare;            /* NULL in the smallest form */
    wattle_u16 *poly;
    wattle_u16 *list;
    uint8_t *mask;
} wattle_ntru_call;

WATTLE_INLINE int wattle_ntru_product_form(const wattle_ntru_set *set)
{
    return set->d[1] != 0;
}

/* The first byte after the list. */
WATTLE_INLINE uint8_t *wattle_ntru_past_list(const wattle_ntru_call *call)
{
    return (uint8_t *)call->list + WATTLE_NTRU_LIST_(call->set.terms);
}

/* Check the workspace against `need` and divide it as for encryption. Returns as wattle_set_open does. */
int wattle_ntru_open(wattle_ntru_call *call, const wattle_ntru_set *set, wattle_size need, void *work,
                     size_t work_len);

/* Wipe the `need` bytes of the workspace, and the spills. */
WATTLE_INLINE void wattle_ntru_close(const wattle_ntru_call *call, wattle_size need)
{
    wattle_wipe_work(call->salt, call->set.sizes.of[need]);
}

/* Callbacks, which latch a failure in call->status. Work may go on after one, on meaningless data. */
void wattle_ntru_read(wattle_ntru_call *call, const wattle_source *source, uint8_t *out, size_t offset,
                      size_t len);
void wattle_ntru_heartbeat(wattle_ntru_call *call);

/* Whether a key's header names this set, and `last`, the last byte of its h, ends in zero bits. */
int wattle_ntru_key_is_of(const wattle_ntru_set *set, const uint8_t *header, uint8_t last);

#endif
