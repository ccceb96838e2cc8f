/* What wattle_node_cipher does, as bits above the length of the frame's header. Assembly includes this too.
 */
#ifndef WATTLE_NODE_CIPHER_STEPS_H
#define WATTLE_NODE_CIPHER_STEPS_H

#define CIPHER_HEADER       0x1f
#define CIPHER_IN_CLEAR_BIT 5 /* the body, which is not empty, is associated data; `text` is NULL */
#define CIPHER_CHECK_BIT    6 /* the frame is only read */

#define CIPHER_IN_CLEAR (1 << CIPHER_IN_CLEAR_BIT)
#define CIPHER_CHECK    (1 << CIPHER_CHECK_BIT)

#endif
