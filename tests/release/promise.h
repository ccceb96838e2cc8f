/* What a release promises of its C interface, as assertions for the compiler. */
#ifndef PROMISE_H
#define PROMISE_H

#define HOLDS(condition, name) __extension__ _Static_assert(condition, name " is not as released")
#define SAME_TYPE(a, b)        __builtin_types_compatible_p(__typeof__(a), __typeof__(b))

#define VALUE(name, value)                 HOLDS((name) == (value), #name)
#define WORK(name)                         HOLDS((name) > 0, #name)
#define FUNCTION(result, name, parameters) HOLDS(SAME_TYPE(name, result parameters), #name)
#define CONSTANT(type, name)               HOLDS(SAME_TYPE(&(name), const type *), #name)

/* The structure as it was released. MEMBER compares one member of today's with it. */
#define STRUCTURE(name, members)                                                                             \
    typedef struct {                                                                                         \
        members                                                                                              \
    } released_##name;                                                                                       \
    HOLDS(sizeof(name) == sizeof(released_##name) && __alignof__(name) == __alignof__(released_##name), #name)

#define MEMBER(name, member)                                                                                 \
    HOLDS(offsetof(name, member) == offsetof(released_##name, member) &&                                     \
              SAME_TYPE(&((name *)0)->member, &((released_##name *)0)->member),                              \
          #name "." #member)

#endif
