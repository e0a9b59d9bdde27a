/* MSP430F2617: 8 KB of RAM, and the flash that 16-bit addresses reach. */
MEMORY {
    RAM (rw) : ORIGIN = 0x1100, LENGTH = 0x2000
    FLASH (rx) : ORIGIN = 0x3100, LENGTH = 0xCEBE
}
INCLUDE sections.ld
