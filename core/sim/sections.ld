/* The simulators load every section in place, so there is no start-up code to copy data. */
SECTIONS {
    .text : { *(.vectors) *(.text .text.*) *(.rodata .rodata.*) } > FLASH
    .data : { *(.data .data.*) } > RAM
    .bss : { *(.bss .bss.*) } > RAM
    stack_limit = .;
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
    /DISCARD/ : { *(.ARM.exidx*) *(.comment) }
}
