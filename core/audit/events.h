/* How calls.c tells whatever watches it, `mirrorball audit` or a test, what it is doing. */
#ifndef AUDIT_EVENTS_H
#define AUDIT_EVENTS_H

#include "mirrorball.h"

/* As in scripts/mirrorball/audit/calls.py. */
enum { CONCEAL, PUBLISH, BEGIN, END, EXPECTATION };

/* It calls nothing, which would overwrite the stack that is about to be examined. */
#ifndef EVENT
volatile uint32_t audit_event[3];
#define EVENT(kind, pointer, number)                                                               \
    do {                                                                                           \
        audit_event[0] = (kind);                                                                   \
        audit_event[1] = (uint32_t)(uintptr_t)(pointer);                                           \
        audit_event[2] = (uint32_t)(number);                                                       \
        __asm__ volatile("audit_pause_%=: nop" : : : "memory");                                    \
    } while (0)
#endif

/* Marks bytes as secret, or as sent to the peer. */
#define SECRET(bytes, length) EVENT(CONCEAL, bytes, length)
#define SENT(bytes, length) EVENT(PUBLISH, bytes, length)

/* Each makes one call, after which the stack must hold no secret. */
#define WATCH(function, is_right)                                                                  \
    do {                                                                                           \
        EVENT(BEGIN, #function, 0);                                                                \
        const bool was_right = (is_right);                                                         \
        EVENT(END, #function, was_right);                                                          \
    } while (0)
#define CALL(function, ...) WATCH(function, (function(__VA_ARGS__), true))
#define RETURNS(wanted, function, ...) WATCH(function, function(__VA_ARGS__) == (wanted))
#define OK(function, ...) RETURNS(MB_OK, function, __VA_ARGS__)
#define REJECTED(function, ...) RETURNS(MB_REJECTED, function, __VA_ARGS__)

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        const bool holds = (condition);                                                            \
        EVENT(EXPECTATION, #condition, holds);                                                     \
    } while (0)

#endif
