/* The simulators load every section in place, so there is no start-up code to copy data. */
ENTRY(serve)
SECTIONS {
    .text : { *(.text .text.*) *(.rodata .rodata.*) } > FLASH
    .data : { *(.data .data.*) } > RAM
    .bss : { *(.bss .bss.*) } > RAM
    stack_limit = .;
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
    ASSERT(stack_top - stack_limit >= 1536, "too little RAM is left for the stack")
    /DISCARD/ : { *(.ARM.exidx*) *(.comment) }
}
