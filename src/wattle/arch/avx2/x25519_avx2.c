/* X25519's field in four 64-bit limbs, with BMI2's MULX. Compilers make poor code of carry chains, so each is
 * a few lines of assembly, and the compiler chooses the registers. */
#include "cpu.h"

#if WATTLE_AVX2

#include "../../xwing/x25519.h"

#define HAS_BMI2 wattle_cpu_has(WATTLE_CPU_AVX2)
#define INLINE   WATTLE_TARGET_AVX2 WATTLE_INLINE

#define LIMB(a, i) (((const wattle_u64 *)(const void *)(a))[i])

/* (top, t3 ... t0) */
typedef struct {
    uint64_t t0, t1, t2, t3, top;
} row;

INLINE row load(const wattle_fe *a)
{
    return (row){LIMB(a, 0), LIMB(a, 1), LIMB(a, 2), LIMB(a, 3), 0};
}

/* The volatile keeps the stores apart: a vector store of them all would stall the loads that follow. */
INLINE void store(wattle_fe *r, row a)
{
    volatile wattle_u64 *limbs = (wattle_u64 *)(void *)r;

    limbs[0] = a.t0, limbs[1] = a.t1, limbs[2] = a.t2, limbs[3] = a.t3;
}

/* clang-format off */
#define LIMBS_OF(r, how) [t0] how(r.t0), [t1] how(r.t1), [t2] how(r.t2), [t3] how(r.t3)
#define IN_MEMORY(b) OPERANDS_IN("m", LIMB(b, 0), LIMB(b, 1), LIMB(b, 2), LIMB(b, 3))
#define OPERANDS_IN(how, w, x, y, z) [b0] how(w), [b1] how(x), [b2] how(y), [b3] how(z)

/* t = t `first` b, then with the carry. */
#define CHAIN(first, next) \
    first " %[b0], %[t0]\n\t" next " %[b1], %[t1]\n\t" next " %[b2], %[t2]\n\t" next " %[b3], %[t3]\n\t"

/* The same for the one limb in `top`. */
#define SHORT_CHAIN(first, next) \
    first " %[top], %[t0]\n\t" next " $0, %[t1]\n\t" next " $0, %[t2]\n\t" next " $0, %[t3]\n\t"

/* top = 38 if the carry is set, as 2^256 = 38. */
#define WRAP "sbb %[top], %[top]\n\tand $38, %k[top]\n\t"

/* A sum or a difference wraps at most twice, and the second time leaves room in t0. */
#define WRAPPING(first, next) \
    CHAIN(first, next) WRAP SHORT_CHAIN(first, next) WRAP first " %[top], %[t0]"

INLINE void add(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
{
    row t = load(a);

    __asm__(WRAPPING("add", "adc") : LIMBS_OF(t, "+&r"), [top] "+&r"(t.top) : IN_MEMORY(b) : "cc");
    store(r, t);
}

INLINE void subtract(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
{
    row t = load(a);

    __asm__(WRAPPING("sub", "sbb") : LIMBS_OF(t, "+&r"), [top] "+&r"(t.top) : IN_MEMORY(b) : "cc");
    store(r, t);
}

/* factor b */
INLINE row times(uint64_t factor, const wattle_fe *b)
{
    row t;
    uint64_t low;

    __asm__("mulx %[b0], %[t0], %[t1]\n\t"
            "mulx %[b1], %[low], %[t2]\n\t"  "add %[low], %[t1]\n\t"
            "mulx %[b2], %[low], %[t3]\n\t"  "adc %[low], %[t2]\n\t"
            "mulx %[b3], %[low], %[top]\n\t" "adc %[low], %[t3]\n\t"
            "adc $0, %[top]"
            : LIMBS_OF(t, "=&r"), [top] "=&r"(t.top), [low] "=&r"(low) : "d"(factor), IN_MEMORY(b) : "cc");
    return t;
}

/* t + (b3 ... b0), which fits. */
INLINE row plus(row t, uint64_t b0, uint64_t b1, uint64_t b2, uint64_t b3)
{
    __asm__(CHAIN("add", "adc") "adc $0, %[top]"
            : LIMBS_OF(t, "+&r"), [top] "+r"(t.top) : OPERANDS_IN("r", b0, b1, b2, b3) : "cc");
    return t;
}

/* r = t, with its bits from 255 up folded down, as 2^255 = 19. In: top < 2^58. */
INLINE void fold(wattle_fe *r, row t)
{
    __asm__("add %[t3], %[t3]\n\t"
            "adc %[top], %[top]\n\t"
            "shr $1, %[t3]\n\t"
            "imul $19, %[top], %[top]\n\t"
            SHORT_CHAIN("add", "adc")
            : LIMBS_OF(t, "+r"), [top] "+r"(t.top) : : "cc");
    store(r, t);
}

/* r = low + 2^256 t, for their four limbs each. */
INLINE void reduce(wattle_fe *r, row low, row t)
{
    uint64_t high;

    __asm__("mulx %[t0], %[t0], %[top]\n\t"
            "mulx %[t1], %[t1], %[high]\n\t" "add %[top], %[t1]\n\t"
            "mulx %[t2], %[t2], %[top]\n\t"  "adc %[high], %[t2]\n\t"
            "mulx %[t3], %[t3], %[high]\n\t" "adc %[top], %[t3]\n\t"
            "adc $0, %[high]"
            : LIMBS_OF(t, "+&r"), [top] "=&r"(t.top), [high] "=&r"(high) : "d"(UINT64_C(38)) : "cc");
    t.top = high;
    fold(r, plus(t, low.t0, low.t1, low.t2, low.t3));
}

INLINE void multiply(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
{
    const row r0 = times(LIMB(a, 0), b);
    const row r1 = plus(times(LIMB(a, 1), b), r0.t1, r0.t2, r0.t3, r0.top);
    const row r2 = plus(times(LIMB(a, 2), b), r1.t1, r1.t2, r1.t3, r1.top);
    const row r3 = plus(times(LIMB(a, 3), b), r2.t1, r2.t2, r2.t3, r2.top);

    reduce(r, (row){r0.t0, r1.t0, r2.t0, r3.t0, 0}, (row){r3.t1, r3.t2, r3.t3, r3.top, 0});
}

/* The six products of different limbs, doubled, and then the four squares. */
INLINE void square(wattle_fe *r, const wattle_fe *a)
{
    uint64_t p0, p1, p2, p3, p4, p5, p6, p7, x, d;

    __asm__("mov (%[a]), %%rdx\n\t"
            "mulx 8(%[a]), %[p1], %[p2]\n\t"
            "mulx 16(%[a]), %[x], %[p3]\n\t"  "add %[x], %[p2]\n\t"
            "mulx 24(%[a]), %[x], %[p4]\n\t"  "adc %[x], %[p3]\n\t"
            "mov 24(%[a]), %%rdx\n\t"
            "mulx 8(%[a]), %[x], %[p5]\n\t"   "adc %[x], %[p4]\n\t"
            "mulx 16(%[a]), %[x], %[p6]\n\t"  "adc %[x], %[p5]\n\t"  "adc $0, %[p6]\n\t"
            "mov 8(%[a]), %%rdx\n\t"
            "mulx 16(%[a]), %[x], %[p0]\n\t"
            "xor %k[p7], %k[p7]\n\t"
            "add %[x], %[p3]\n\t"  "adc %[p0], %[p4]\n\t" "adc $0, %[p5]\n\t"    "adc $0, %[p6]\n\t"

            "add %[p1], %[p1]\n\t" "adc %[p2], %[p2]\n\t" "adc %[p3], %[p3]\n\t" "adc %[p4], %[p4]\n\t"
            "adc %[p5], %[p5]\n\t" "adc %[p6], %[p6]\n\t" "adc $0, %[p7]\n\t"

            "mov (%[a]), %%rdx\n\t"   "mulx %%rdx, %[p0], %%rdx\n\t"                      "add %%rdx, %[p1]\n\t"
            "mov 8(%[a]), %%rdx\n\t"  "mulx %%rdx, %[x], %%rdx\n\t" "adc %[x], %[p2]\n\t" "adc %%rdx, %[p3]\n\t"
            "mov 16(%[a]), %%rdx\n\t" "mulx %%rdx, %[x], %%rdx\n\t" "adc %[x], %[p4]\n\t" "adc %%rdx, %[p5]\n\t"
            "mov 24(%[a]), %%rdx\n\t" "mulx %%rdx, %[x], %%rdx\n\t" "adc %[x], %[p6]\n\t" "adc %%rdx, %[p7]"
            : [p0] "=&r"(p0), [p1] "=&r"(p1), [p2] "=&r"(p2), [p3] "=&r"(p3), [p4] "=&r"(p4), [p5] "=&r"(p5),
              [p6] "=&r"(p6), [p7] "=&r"(p7), [x] "=&r"(x), "=&d"(d)
            : [a] "r"(a), "m"(*a)
            : "cc");
    reduce(r, (row){p0, p1, p2, p3, 0}, (row){p4, p5, p6, p7, 0});
}
/* clang-format on */

INLINE void add_scaled(wattle_fe *r, const wattle_fe *a)
{
    fold(r, plus(times(121666, a), LIMB(r, 0), LIMB(r, 1), LIMB(r, 2), LIMB(r, 3)));
}

INLINE void copy_if(wattle_fe *r, const wattle_fe *a, uint8_t mask)
{
    row t = load(r);

    __asm__("test %[mask], %[mask]\n\t" CHAIN("cmovnz", "cmovnz")
            : LIMBS_OF(t, "+&r")
            : [mask] "q"(mask), IN_MEMORY(a)
            : "cc");
    store(r, t);
}

/* The twin's step, with independent operations side by side. */
INLINE void step(wattle_x25519 *s, uint8_t mask)
{
    add(&s->t0, &s->x2, &s->z2);      /* A */
    subtract(&s->z2, &s->x2, &s->z2); /* B */
    add(&s->x2, &s->x3, &s->z3);      /* C */
    subtract(&s->z3, &s->x3, &s->z3); /* D */
    multiply(&s->x3, &s->z3, &s->t0); /* DA */
    multiply(&s->t1, &s->x2, &s->z2); /* CB */
    copy_if(&s->t0, &s->x2, mask);
    copy_if(&s->z2, &s->z3, mask);
    square(&s->t0, &s->t0); /* AA */
    square(&s->z2, &s->z2); /* BB */
    subtract(&s->z3, &s->x3, &s->t1);
    add(&s->x3, &s->x3, &s->t1);
    subtract(&s->t1, &s->t0, &s->z2); /* E */
    square(&s->z3, &s->z3);
    multiply(&s->x2, &s->t0, &s->z2);
    add_scaled(&s->z2, &s->t1);
    square(&s->x3, &s->x3);
    multiply(&s->z2, &s->z2, &s->t1);
    multiply(&s->z3, &s->z3, &s->x1);
}

#define DEFINE_KERNEL(name, parameters, arguments)                                                           \
    WATTLE_TARGET_AVX2 static void name##_bmi2 parameters                                                    \
    {                                                                                                        \
        name arguments;                                                                                      \
    }                                                                                                        \
    KERNEL(void, wattle_x25519_##name) parameters                                                            \
    {                                                                                                        \
        HAS_BMI2 ? name##_bmi2 arguments : wattle_x25519_##name##_twin arguments;                            \
    }

/* clang-format off */
DEFINE_KERNEL(add, (wattle_fe *r, const wattle_fe *a, const wattle_fe *b), (r, a, b))
DEFINE_KERNEL(subtract, (wattle_fe *r, const wattle_fe *a, const wattle_fe *b), (r, a, b))
DEFINE_KERNEL(multiply, (wattle_fe *r, const wattle_fe *a, const wattle_fe *b), (r, a, b))
DEFINE_KERNEL(square, (wattle_fe *r, const wattle_fe *a), (r, a))
DEFINE_KERNEL(copy_if, (wattle_fe *r, const wattle_fe *a, uint8_t mask), (r, a, mask))
DEFINE_KERNEL(step, (wattle_x25519 *s, uint8_t mask), (s, mask))
/* clang-format on */

#endif
