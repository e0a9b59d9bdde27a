/* More RAM than a small part has, so that messages of any length can be checked. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 192K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 192K
}
INCLUDE sections.ld
