/* Make an NTRUEncrypt key pair, encrypt a reading and decrypt it again, all on the chip. */
#include <string.h>

#include "board.h"
#include "wattle.h"

#define LARGER(a, b) ((a) > (b) ? (a) : (b))

/* One workspace serves each call in turn. Between calls it is zero, and free for other uses. */
static WATTLE_WORKSPACE(work, LARGER(WATTLE_EES743EP1_KEYGEN_WORK,
                                     LARGER(WATTLE_EES743EP1_ENCRYPT_WORK, WATTLE_EES743EP1_DECRYPT_WORK)));

static uint8_t public_key[WATTLE_EES743EP1_PUBLIC_KEY_BYTES];
static uint8_t private_key[WATTLE_EES743EP1_PRIVATE_KEY_BYTES];
static uint8_t ciphertext[WATTLE_EES743EP1_CIPHERTEXT_BYTES];

static void print(const char *text)
{
    board_write((const uint8_t *)text, strlen(text));
}

static int round_trip(const wattle_rng *rng)
{
    static const uint8_t reading[] = "21.5 C";
    uint8_t message[WATTLE_EES743EP1_MESSAGE_BYTES];
    size_t message_len;
    int result;

    result = wattle_ntru_keygen(&wattle_ees743ep1, public_key, sizeof public_key, private_key,
                                sizeof private_key, rng, work, sizeof work);
    if (result != WATTLE_OK) {
        return result;
    }
    result = wattle_ntru_encrypt(&wattle_ees743ep1, ciphertext, sizeof ciphertext, reading,
                                 sizeof reading - 1, public_key, sizeof public_key, rng, work, sizeof work);
    if (result != WATTLE_OK) {
        return result;
    }
    result = wattle_ntru_decrypt(&wattle_ees743ep1, message, sizeof message, &message_len, ciphertext,
                                 sizeof ciphertext, private_key, sizeof private_key, work, sizeof work);
    if (result == WATTLE_OK) {
        print("decrypted: ");
        board_write(message, message_len);
    }
    return result;
}

int main(void)
{
    uint8_t seed[WATTLE_DRBG_SEED_BYTES];
    wattle_drbg drbg;
    const wattle_rng rng = {wattle_drbg_fill, &drbg};

    board_start();
    board_random(seed, sizeof seed);
    wattle_drbg_init(&drbg, seed);
    wattle_wipe(seed, sizeof seed);

    print(round_trip(&rng) == WATTLE_OK ? "\r\n" : "failed\r\n");

    wattle_wipe(private_key, sizeof private_key);
    wattle_wipe(&drbg, sizeof drbg);
    return 0;
}
