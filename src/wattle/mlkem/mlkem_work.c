#include "mlkem_work.h"

#include "../core/spills.h"

WATTLE_STATIC_ASSERT(base_work_suffices,
                     offsetof(wattle_mlkem_work, scratch) + MLKEM_ENTRY_BYTES + sizeof(wattle_keccak) <=
                         WATTLE_MLKEM_BASE_WORK_);
WATTLE_STATIC_ASSERT(sum_is_aligned, WATTLE_8_BIT || offsetof(wattle_mlkem_work, product.sum) % 4 == 0);
WATTLE_STATIC_ASSERT(whole_work_suffices, sizeof(wattle_mlkem_work) <= WATTLE_MLKEM_WHOLE_WORK_);

int wattle_mlkem_open(const wattle_mlkem_set *set, wattle_size need, void *work, size_t work_len)
{
    wattle_mlkem_work *w = work;

    WATTLE_TRY(wattle_check_work(wattle_mlkem_set_size(set, need), work, work_len));
    const size_t most = wattle_mlkem_set_size(set, WATTLE_DECRYPT_WORK);

    wattle_wipe(w, offsetof(wattle_mlkem_work, seed));
    w->set = set;
    w->len = work_len < most ? work_len : most;
    w->vector = (uint8_t *)work + WATTLE_MLKEM_BASE_WORK_;
    wattle_rom_copy(&w->shape, &set->shape, sizeof w->shape);
    for (work_len -= WATTLE_MLKEM_BASE_WORK_; work_len >= MLKEM_ENTRY_BYTES && w->kept + 1 < w->shape.k;
         work_len -= MLKEM_ENTRY_BYTES) {
        w->kept++;
    }
    return WATTLE_OK;
}

int wattle_mlkem_close(wattle_mlkem_work *w)
{
    const int8_t status = w->status;

    wattle_wipe_work(w, w->len);
    return status;
}

void wattle_mlkem_note(wattle_mlkem_work *w, int result)
{
    if (w->status == WATTLE_OK) {
        w->status = (int8_t)result;
    }
}

const uint8_t *wattle_mlkem_fetch(wattle_mlkem_work *w, const wattle_source *source, uint8_t *buffer,
                                  size_t at, size_t len)
{
    const uint8_t *in_memory = wattle_in_memory(source);

    if (in_memory != NULL) {
        return in_memory + at;
    }
    if (w->status == WATTLE_OK) {
        w->status = (int8_t)wattle_read(source, buffer, at, len);
    }
    return buffer;
}

void wattle_mlkem_read_seed(wattle_mlkem_work *w, uint8_t *out, size_t at)
{
    if (w->status == WATTLE_OK) {
        w->status = (int8_t)wattle_read(w->key, out, at, MLKEM_SEED_BYTES);
    }
}

void wattle_mlkem_heartbeat(wattle_mlkem_work *w)
{
    if (w->status == WATTLE_OK && w->sink != NULL) {
        w->status = (int8_t)wattle_heartbeat(w->sink);
    }
}
