/* Derives a key, calls the C library for the first time, and prints how often four bytes of the
 * key then lie on the stack. */
#include "mirrorball.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STACK_BYTES = 32768, PART_BYTES = 4 };
extern uint8_t own_stack[STACK_BYTES];
void call_on_own_stack(void (*function)(void));

static const uint8_t secret[MB_KEY_BYTES] = "a secret of thirty-two bytes....";
static const uint8_t peer[MB_KEY_BYTES] = {9};
static mb_box_key key;
static mb_status status;

static void derive_and_go_on(void) {
    status = mb_box_prepare(&key, secret, peer);
    (void)getppid();
}

int main(void) {
    call_on_own_stack(derive_and_go_on);
    unsigned found = 0;
    for (size_t part = 0; part < sizeof key.bytes; part += PART_BYTES) {
        for (size_t at = 0; at + PART_BYTES <= STACK_BYTES; at++) {
            found += memcmp(own_stack + at, key.bytes + part, PART_BYTES) == 0;
        }
    }
    printf("%u\n", found);
    return status != MB_OK;
}
