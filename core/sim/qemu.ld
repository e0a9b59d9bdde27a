/* The micro:bit's memory, which the MPS2 board also has. */
MEMORY {
    FLASH (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
INCLUDE sections.ld
