/* Any Cortex-M of the lab. The command line defines lab_stack_top; lab/build.py checks that the program fits. */
SECTIONS
{
    .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) . = ALIGN(4); }
    .data 0x20000000 : AT(SIZEOF(.text)) { lab_data_start = .; *(.data*) . = ALIGN(4); lab_data_end = .; }
    .bss lab_data_end (NOLOAD) : { *(.bss*) *(COMMON) . = ALIGN(8); lab_arena = .; }
    lab_data_load = LOADADDR(.data);
    /DISCARD/ : { *(.ARM.exidx*) }
}
