/* The 16-bit hardware multiplier of the MSP430F2617.
 *
 * Writing OP2 starts the operation chosen by the last write to MPY or MAC. The result takes
 * three cycles, which an absolute read, as these compile to, already allows.
 * An interrupt handler must not use the multiplier while the core is running. */
#ifndef MB_MULTIPLIER_H
#define MB_MULTIPLIER_H

#include <stdint.h>

#define MPY (*(volatile uint16_t *)0x130)
#define MAC (*(volatile uint16_t *)0x134)
#define OP2 (*(volatile uint16_t *)0x138)
#define RESLO (*(volatile uint16_t *)0x13A)
#define RESHI (*(volatile uint16_t *)0x13C)
#define SUMEXT (*(volatile uint16_t *)0x13E)

#endif
