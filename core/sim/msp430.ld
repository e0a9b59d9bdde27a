/* MSP430F2617: 8 KB of RAM, and the flash that 16-bit addresses reach. */
MEMORY {
    RAM (rw) : ORIGIN = 0x1100, LENGTH = 0x2000
    FLASH (rx) : ORIGIN = 0x3100, LENGTH = 0xCEBE
}
/* The core only reads a request, and the longest would not fit in RAM beside its response. */
SECTIONS {
    .request (NOLOAD) : { *(.bss.harness_request) } > FLASH
}
INCLUDE sections.ld
