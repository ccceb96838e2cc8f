/* Any Cortex-M of the lab, and the simulated RV32. The command line defines lab_flash and lab_stack_top;
 * lab/build.py checks that the program fits. */
SECTIONS
{
    .text lab_flash : { KEEP(*(.vectors)) *(.text*) *(.rodata* .srodata*) . = ALIGN(4); }
    .data 0x20000000 : AT(lab_flash + SIZEOF(.text))
    {
        lab_data_start = .; *(.data* .sdata*) . = ALIGN(4); lab_data_end = .;
    }
    .bss lab_data_end (NOLOAD) : { *(.bss* .sbss*) *(COMMON) . = ALIGN(8); lab_arena = .; }
    lab_data_load = LOADADDR(.data);
    /DISCARD/ : { *(.ARM.exidx* .eh_frame) }
}
