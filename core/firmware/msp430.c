/* Start-up, and a console over the simulator's port. */
#include "console.h"

#include <stdint.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): a peripheral's registers */
#define PORT_SEND (*(volatile uint8_t *)0x1F0)
#define PORT_RECEIVE (*(volatile uint8_t *)0x1F2)

char console_get(void) {
    PORT_RECEIVE = 0; /* waits for the next byte */
    return (char)PORT_RECEIVE;
}

void console_put(char byte) { PORT_SEND = (uint8_t)byte; }
/* NOLINTEND(performance-no-int-to-ptr) */

/* The simulator loads every section in place, so there is no data to copy first. */
__asm__(".text\n .global start\n start: mov #stack_top, r1\n br #main");
