MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 32K
    RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(on_reset)

SECTIONS
{
    .text : {
        KEEP(*(.vectors))
        *(.text*)
        *(.rodata*)
    } > FLASH

    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    /* The stack comes first, so that it overflows into a fault and not into a key. */
    .stack (NOLOAD) : {
        . += 1536;
        stack_top = .;
    } > RAM

    .data : {
        data_start = .;
        *(.data*)
        data_end = .;
    } > RAM AT > FLASH
    data_in_flash = LOADADDR(.data);

    .bss (NOLOAD) : {
        bss_start = .;
        *(.bss*)
        *(COMMON)
        bss_end = .;
    } > RAM
}
