/* What clang expects of a C library, for firmware that has none. */
#include "bytes.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the ABIs' names */
void *memcpy(void *to, const void *from, size_t length) {
    mb_copy(to, from, length);
    return to;
}

void *memset(void *to, int value, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((uint8_t *)to)[i] = (uint8_t)value;
    }
    return to;
}

#ifdef __arm__
void __aeabi_memcpy(void *to, const void *from, size_t length) { mb_copy(to, from, length); }
void __aeabi_memcpy4(void *to, const void *from, size_t length) { mb_copy(to, from, length); }
void __aeabi_memcpy8(void *to, const void *from, size_t length) { mb_copy(to, from, length); }
void __aeabi_memclr(void *to, size_t length) { mb_wipe(to, length); }
void __aeabi_memclr4(void *to, size_t length) { mb_wipe(to, length); }
void __aeabi_memclr8(void *to, size_t length) { mb_wipe(to, length); }
#endif
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
