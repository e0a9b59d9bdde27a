/* Makes the calls of core/audit/calls.c twice, with different secrets, and prints each after which
 * the stack differs, or a register that a signal or lazy binding would save there. It is for x86-64,
 * where the stack can be cleared with no call. */
#include "choose_code.h"
#include "stack_wipe.h"

#include <stdio.h>

enum { STACK_BYTES = 32768, MOST_CALLS = 512 };
extern volatile uint8_t own_stack[STACK_BYTES];
void call_on_own_stack(void (*function)(void));

static volatile struct {
    uint8_t vectors[4096]; /* as xsave lays them out */
    uint64_t scratch[8];
} registers __attribute__((aligned(64)));
enum { XSAVE_HEADER = 512, SEEN_BYTES = STACK_BYTES + sizeof registers };

static uint8_t stacks[MOST_CALLS][SEEN_BYTES], first[MOST_CALLS][SEEN_BYTES];
static const char *names[MOST_CALLS];
static size_t calls;

#ifndef MB_WIPE_STACK
#define MB_WIPE_STACK(bytes) (void)0
#endif
#define EVENT(kind, pointer, number) EVENT_##kind(pointer, number)
#define EVENT_CONCEAL(bytes, length) (void)0
#define EVENT_PUBLISH(bytes, length) (void)0
#define EVENT_EXPECTATION(text, holds) (void)(holds); MB_WIPE_STACK(STACK_BYTES / 2)
#define EVENT_BEGIN(name, unused) MB_WIPE_STACK(STACK_BYTES / 2)
#define EVENT_END(name, is_right)                                                                  \
    __asm__ volatile(".set at, 4096\n .irp name, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"           \
                     "mov %%\\name, at+%0\n .set at, at+8\n .endr\n"                               \
                     "mov $0xE7, %%eax\n xor %%edx, %%edx\n xsave %0"                              \
                     : "+m"(registers) : : "rax", "rdx", "cc", "memory");                          \
    registers.vectors[XSAVE_HEADER] = 0; /* which says what is in use, and so may vary */          \
    for (size_t at = 0; at < sizeof registers; at++) {                                             \
        stacks[calls][STACK_BYTES + at] = ((volatile uint8_t *)&registers)[at];                    \
    }                                                                                              \
    for (size_t at = 0; at < STACK_BYTES; at++) {                                                  \
        stacks[calls][at] = own_stack[at];                                                         \
    }                                                                                              \
    names[calls++] = (is_right) ? (name) : NULL
#include "../../core/audit/calls.c" /* NOLINT(bugprone-suspicious-include) */

/* Apart, so that no register differs between the runs. */
static __attribute__((noinline)) void prepare(uint8_t seed) {
    calls = 0;
    for (size_t i = 0; i < sizeof audit_secret; i++) {
        audit_secret[i] = (uint8_t)((i * 7) + seed);
    }
    for (size_t at = 0; at < STACK_BYTES; at++) {
        own_stack[at] = 0;
    }
    copy(first, stacks, sizeof stacks);
    MB_WIPE_STACK(64);
}

int main(int argc, char **argv) {
    choose_code(argc, argv);
    prepare(0);
    call_on_own_stack(audit_calls);
    prepare(101);
    call_on_own_stack(audit_calls);
    for (size_t call = 0; call < calls; call++) {
        unsigned count = 0;
        for (size_t at = 0; at < SEEN_BYTES; at++) {
            count += stacks[call][at] != first[call][at];
        }
        if (names[call] == NULL) {
            return 1;
        }
        if (count != 0) {
            printf("%s leaves %u\n", names[call], count);
        }
    }
    return 0;
}
