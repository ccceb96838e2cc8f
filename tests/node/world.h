/* A node on a model of storage, with just enough of a gateway to hold it to its promises. Every step checks
 * what must always hold, and returns at once if the power has failed. The world can be copied and restored.
 */
#ifndef WORLD_H
#define WORLD_H

#include "tests/storage/medium.h"
#include "wattle/node/node.h"

#define FRAME_BYTES   51
#define MOST_SESSIONS 16
#define MOST_PIECES   256
#define NODE_ID       0x123456

typedef struct {
    uint8_t bytes[FRAME_BYTES];
    size_t len;
} frame;

typedef struct {
    medium medium;
    wattle_node_config config;
    wattle_node node;
    int gives_entropy; /* else zeros: the poorest noise */
    unsigned long heartbeats;

    uint8_t roots[MOST_SESSIONS][16], renewal_key[16];
    int sessions, session; /* how many the gateway has, and the one in which the latest frame opened */
    int has_identity;
    frame latest;          /* reading or poll */
    uint32_t counter;      /* its counter */
    uint8_t stage_key[16]; /* and key */
    uint32_t handed;       /* the number of the last command handed over */
    frame pieces[MOST_PIECES];
    int piece_count, decoded; /* of the latest announcement */
} world;

extern world w;
extern wattle_link_gateway gateway_keys[2];

void world_init(const geometry *shape);
void make_identity(uint8_t identity[WATTLE_NODE_IDENTITY_BYTES], const uint8_t root[16]);

/* Power on with noise in RAM. */
void reboot(void);
void provision(void);
void send_reading(void);
void send_poll(void);
void wake(void); /* both of the first */

/* The gateway's answer to a frame, with a command unless `number` is 0. */
frame reply_to(const frame *uplink, uint32_t number);
frame confirmation(void);

/* Give the node a frame that it must not refuse. Returns whether it handed a command over. */
int deliver(const frame *reply);

void renew(void);

/* One call of wattle_node_announce. Returns whether it gave a piece; the gateway decodes once it can. */
int announce(void);

/* The rest of a join or a renewal, without loss. */
void finish_announcing(void);

/* Give the gateway a root from `count` pieces, as docs/how-it-works/protocol.md says. Returns whether its
 * greeting fits.
 */
int decode(uint8_t root[16], const frame *pieces, int count);

uint32_t counter_of(const frame *uplink);

#endif
