/* The Cubieboard's RAM. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x40000000, LENGTH = 1M
    RAM (rw) : ORIGIN = 0x40100000, LENGTH = 1M
}
INCLUDE sections.ld
