/* Puts the kernels of ntru_avr_kernels.S in the library's place. */
#include <string.h>

#include "wattle/ntru/ntru_secret.h"
#include "wattle/ntru/ntru_sparse.h"

enum { LIBRARY, WIDEST = 10, BY_TABLE, MOST_N = 743 };

uint8_t study_method; /* or a width */

typedef void hybrid(wattle_u16 *result, wattle_u16 **windows, uint8_t pairs, wattle_u16 *last,
                    uint16_t period, wattle_u16 *end);
hybrid hybrid_1, hybrid_2, hybrid_3, hybrid_4, hybrid_5, hybrid_6, hybrid_7, hybrid_8, hybrid_9, hybrid_10;

/* The linker's names for the library's functions and for what takes their place. */
typedef void product(wattle_ntru_call *, wattle_u16 *, wattle_u16 *, const wattle_u16 *, uint8_t, uint8_t);
product library_product __asm__("__real_wattle_ntru_factor_product");
product study_product __asm__("__wrap_wattle_ntru_factor_product");

typedef void digits(uint8_t *trits, const uint8_t *bytes, uint16_t count);
digits digits_by_table;
digits library_digits __asm__("__real_wattle_ntru_digits");
digits study_digits __asm__("__wrap_wattle_ntru_digits");

void study_product(wattle_ntru_call *call, wattle_u16 *result, wattle_u16 *operand, const wattle_u16 *factor,
                   uint8_t d, uint8_t how)
{
    static hybrid *const by_width[WIDEST] = {hybrid_1, hybrid_2, hybrid_3, hybrid_4, hybrid_5,
                                             hybrid_6, hybrid_7, hybrid_8, hybrid_9, hybrid_10};
    static wattle_u16 third[MOST_N + WIDEST];
    const uint16_t n = call->set.n;
    const uint8_t add = how & NTRU_ADD;
    wattle_u16 *windows[2 * NTRU_MOST_PAIRS], *out = add ? third : result;

    if (study_method == LIBRARY || study_method > WIDEST) {
        library_product(call, result, operand, factor, d, how);
        return;
    }
    memcpy(operand + n, operand, study_method * sizeof *operand);
    for (uint8_t i = 0; i < d; i++) {
        windows[2 * i] = operand + n - factor[i];
        windows[2 * i + 1] = operand + n - factor[d + i];
    }
    by_width[study_method - 1](out, windows, d, operand + n - 1, 2 * n, out + n);
    if (add) {
        for (uint16_t i = 0; i < n; i++) {
            result[i] += third[i];
        }
    }
}

void study_digits(uint8_t *trits, const uint8_t *bytes, uint16_t count)
{
    (study_method == BY_TABLE ? digits_by_table : library_digits)(trits, bytes, count);
}
