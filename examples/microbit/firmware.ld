/* For ../cortex-m0/startup.c. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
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

    /* Arm's usual names, by which wattle_board_storage finds where the program ends. */
    __etext = data_in_flash;
    __data_start__ = data_start;
    __data_end__ = data_end;
}
