/* usage: known_answers FAMILY SET_SYMBOL MESSAGE_BYTES
 *
 * Standard input holds the message, then the generator's bytes. Standard output receives the public key, the
 * private key, the ciphertext, and what the private key makes of that. A KEM's own secret comes last.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wattle.h"

enum { ROOM = 8192, SECRET_BYTES = 32 };

static uint8_t pk[ROOM], sk[ROOM], ct[ROOM], sent[ROOM], received[ROOM];
static WATTLE_WORKSPACE(work, 1 << 18);

static int from_input(void *unused, uint8_t *out, size_t len)
{
    (void)unused;
    return fread(out, 1, len, stdin) != len;
}

static const wattle_rng rng = {from_input, NULL};

static int put(const uint8_t *data, size_t len)
{
    return fwrite(data, 1, len, stdout) != len;
}

#define SIZE(family, what) wattle_##family##_size(set, WATTLE_##what##_BYTES)
#define PUT_KEYS_AND_CIPHERTEXT(family)                                                                      \
    (put(pk, SIZE(family, PUBLIC_KEY)) || put(sk, SIZE(family, PRIVATE_KEY)) ||                              \
     put(ct, SIZE(family, CIPHERTEXT)))
#define KEM(family)                                                                                          \
    (wattle_##family##_keygen(set, pk, ROOM, sk, ROOM, &rng, work, sizeof work) ||                           \
     wattle_##family##_encaps(set, ct, ROOM, sent, pk, SIZE(family, PUBLIC_KEY), &rng, work, sizeof work) || \
     wattle_##family##_decaps(set, received, ct, SIZE(family, CIPHERTEXT), sk, SIZE(family, PRIVATE_KEY),    \
                              work, sizeof work) ||                                                          \
     PUT_KEYS_AND_CIPHERTEXT(family) || put(received, SECRET_BYTES) || put(sent, SECRET_BYTES))

static int ntru(const wattle_ntru_set *set, size_t len)
{
    return len > ROOM || from_input(NULL, sent, len) ||
           wattle_ntru_keygen(set, pk, ROOM, sk, ROOM, &rng, work, sizeof work) ||
           wattle_ntru_encrypt(set, ct, ROOM, sent, len, pk, SIZE(ntru, PUBLIC_KEY), &rng, work,
                               sizeof work) ||
           wattle_ntru_decrypt(set, received, ROOM, &len, ct, SIZE(ntru, CIPHERTEXT), sk,
                               SIZE(ntru, PRIVATE_KEY), work, sizeof work) ||
           PUT_KEYS_AND_CIPHERTEXT(ntru) || put(received, len);
}

int main(int count, char **arguments)
{
    const void *set = count == 4 ? dlsym(dlopen(NULL, RTLD_NOW), arguments[2]) : NULL;

    if (set == NULL) {
        return 2;
    }
    if (strcmp(arguments[1], "ntru") == 0) {
        return ntru(set, strtoul(arguments[3], NULL, 10));
    }
    if (strcmp(arguments[1], "xwing") == 0) {
        return KEM(xwing);
    }
    return strcmp(arguments[1], "mlkem") == 0 ? KEM(mlkem) : KEM(sntrup);
}
