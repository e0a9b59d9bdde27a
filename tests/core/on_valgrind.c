/* Valgrind takes each secret of core/audit/calls.c to be undefined, and so reports any branch or
 * address that depends on one. */
#include "choose_code.h"

#include <stdlib.h>
#include <valgrind/memcheck.h>

static void event(int kind, const void *pointer, size_t number);
#define EVENT(kind, pointer, number) event(kind, pointer, number)
#include "../../core/audit/calls.c" /* NOLINT(bugprone-suspicious-include) */

static void event(int kind, const void *pointer, size_t number) {
    if (kind == CONCEAL) {
        (void)VALGRIND_MAKE_MEM_UNDEFINED(pointer, number);
    } else if (kind == PUBLISH) {
        (void)VALGRIND_MAKE_MEM_DEFINED(pointer, number);
    } else if (kind != BEGIN && number == 0) {
        abort();
    }
}

int main(int argc, char **argv) {
    choose_code(argc, argv);
    for (size_t i = 0; i < sizeof audit_secret; i++) {
        audit_secret[i] = (uint8_t)i; /* the core refuses a blank one */
    }
    audit_calls();
    return 0;
}
