/* What turns the bytes of keys and ciphertexts into numbers, on any bytes in exact buffers. For ML-KEM, see
 * mlkem_kernels.c. */
#include "wattle/core/bits.h"
#include "wattle/ntru/ntru_codec.h"
#include "wattle/rlwe/rlwe_chunk.h"
#include "wattle/sntrup/sntrup_codec.h"
#include "world.h"

#define WORDS(count) ((wattle_u16 *)buffer((count) * sizeof(wattle_u16)))

#define BLOCK_LEVEL 5 /* the smallest chips decode 32 coefficients at a time */
#define BLOCK       (1 << BLOCK_LEVEL)

static void in_one_piece(const sntrup_code *code, size_t len, uint16_t p)
{
    const wattle_source bytes = {any_int() ? any_read : wattle_ram_read, buffer(len), len};

    (void)wattle_sntrup_decode(code, &bytes, WORDS(p), code->depth, 0, 0, buffer(p));
}

static void in_blocks(const sntrup_code *code, size_t len, uint16_t p)
{
    const wattle_source bytes = {any_read, buffer(len), len};
    const uint16_t blocks = p / BLOCK + 1;
    wattle_u16 *entries = WORDS(BLOCK);
    uint8_t *room = buffer(BLOCK);

    (void)wattle_sntrup_decode(code, &bytes, WORDS(blocks), code->depth, BLOCK_LEVEL, 0, buffer(2 * blocks));
    for (uint16_t block = 0; block < blocks; block++) {
        (void)wattle_sntrup_decode(code, &bytes, entries, BLOCK_LEVEL, 0, block, room);
    }
}

static void sntrup(const wattle_sntrup_set *set)
{
    const size_t small = sntrup_small_bytes(set);

    (WATTLE_SMALL ? in_blocks : in_one_piece)(&set->key, set->plain_key_bytes, set->p);
    (WATTLE_SMALL ? in_blocks : in_one_piece)(
        &set->body, set->sizes.of[WATTLE_CIPHERTEXT_BYTES] - SNTRUP_DIGEST_BYTES, set->p);
    (void)wattle_sntrup_check_smalls(buffer(2 * small), small);
}

static void ntru(uint16_t n)
{
    const size_t eights = (n + 7u) / 8, groups = n / NTRU_GROUP + 1u, fives = (n + 4u) / 5;
    const size_t padded = NTRU_GROUP * groups;

    wattle_ntru_unpack(WORDS(8 * eights), buffer(NTRU_Q_BITS * eights), (uint8_t)eights);
    wattle_ntru_digits(buffer(5 * fives), buffer(fives), (uint16_t)fives);
    (void)wattle_ntru_take_message(buffer(3 * groups), buffer(padded), buffer(padded), (uint8_t)groups);
}

/* Each field gets no byte beyond its last. Eight meet every alignment. */
static void fields(uint8_t width, uint16_t count)
{
    for (uint16_t position = 0; position < count; position++) {
        uint8_t *bytes = buffer(((position + 1u) * width + 7) / 8);

        within(wattle_bits_get(bytes, width, position), 0, ((int32_t)1 << width) - 1);
        free(bytes);
    }
}

int main(void)
{
    for (uint8_t width = 8; width <= 15; width++) {
        fields(width, 8);
    }
    ntru(401);
    sntrup(&wattle_sntrup653);
    (WATTLE_SMALL ? in_one_piece : in_blocks)(&wattle_sntrup653.key, WATTLE_SNTRUP653_PUBLIC_KEY_BYTES, 653);
    (void)wattle_rlwe7681_unpack((wattle_i16 *)WORDS(RLWE_CHUNK), buffer(RLWE_CHUNK * 13 / 8));
    (void)wattle_rlwe12289_unpack((wattle_i16 *)WORDS(RLWE_CHUNK), buffer(RLWE_CHUNK * 14 / 8));
    wattle_rlwe_decode(buffer(32), coefficients(256, 7681 + 7681 / 4), 256, 7681);
#ifdef LARGE
    sntrup(&wattle_sntrup761);
    sntrup(&wattle_sntrup857);
    sntrup(&wattle_sntrup953);
    sntrup(&wattle_sntrup1013);
    sntrup(&wattle_sntrup1277);
#if !WATTLE_SMALL /* which changes nothing below */
    static const uint16_t degrees[] = {439, 443, 449, 541, 587,  593,  613, 659,
                                       677, 743, 761, 887, 1087, 1171, 1499};
    for (size_t i = 0; i < sizeof degrees / sizeof *degrees; i++) {
        ntru(degrees[i]);
    }
    for (uint8_t width = 9; width <= 11; width++) {
        fields(width, 320); /* for ntru_key.c */
    }
    wattle_rlwe_decode(buffer(64), coefficients(512, 12289 + 12289 / 4), 512, 12289);
#endif
#endif
}
