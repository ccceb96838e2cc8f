"""The simulators against routines whose cost is known by counting, and their refusals."""

import functools

import pytest

import lab

# Each body ends with a return that is added below: 3 cycles on Cortex-M0, 4 on AVR.
M0_COSTS = {
    "alu": ("movs r0, #1; adds r0, r0; lsls r0, #2; rev r0, r0; uxtb r0, r0; mov r12, r0; cmp r12, r0", 7),
    "multiply": ("muls r1, r1; muls r1, r1", 2),
    "load_store": ("ldr r1, [r0]; strh r1, [r0]; movs r2, #1; ldrsb r1, [r0, r2]; ldr r1, =0x12345", 9),
    "by_sp": ("sub sp, #8; str r0, [sp]; ldr r1, [sp]; add r1, sp, #4; add sp, #8", 7),
    "multiple": ("mov r12, r0; ldm r0!, {r1-r3}; mov r0, r12; stm r0!, {r1, r2}", 1 + 4 + 1 + 3),
    "push_pop": ("push {r4-r7}; pop {r4-r7}", 10),
    "pop_pc": ("push {r4, lr}; pop {r4, pc}", 3 + 5 - 3),
    "loop": ("movs r1, #10; 1: subs r1, #1; bne 1b", 1 + 10 + 9 * 3 + 1),
    "jump": ("b 1f; nop; 1:", 3),
    "call": ("mov r12, lr; bl 1f; mov lr, r12; 1:", 1 + 4 + 3 + 1),
    "call_register": ("mov r12, lr; adr r1, 1f; adds r1, #1; blx r1; bx r12; .balign 4; 1:", 3 + 3 + 3),
    "write_pc": ("mov pc, lr", 0),
    "special": ("mrs r1, primask; dmb", 8),
}
M0_REFUSALS = {
    "cbz": (".hword 0xb100; nop; nop", "no instruction"),
    "it": (".hword 0xbf08; nop", "no instruction"),
    "movw": (".hword 0xf240, 0x0001", "no instruction"),
    "udiv": (".hword 0xfbb0, 0xf0f1", "no instruction"),
    "unaligned_word": ("adds r0, #2; ldr r1, [r0]", "unaligned"),
    "unaligned_half": ("adds r0, #1; strh r1, [r0]", "unaligned"),
    "unaligned_multiple": ("adds r0, #2; ldm r0!, {r1, r2}", "unaligned"),
    "beyond_ram": ("ldr r0, =0x20004000; ldr r1, [r0]", "UNMAPPED"),
    "into_flash": ("movs r0, #0; str r1, [r0]", "write-protected"),
    "spoils_r8": ("mov r8, r0", "did not restore r8"),
    "spoils_sp": ("sub sp, #4", "stack pointer"),
    "underruns": ("subs r0, #1; strb r0, [r0]", "wrote before"),
    "hangs": ("1: b 1b", "still running"),
}
M0_OTHERS = {
    "reserves": "mov r1, sp; mov r2, sp; subs r1, r0; mov sp, r1; mov sp, r2",
    "below_sp": "mov r1, sp; subs r1, #4; str r0, [r1]; ldr r0, [r1]",
    "looks_up": "adr r1, 1f; ldrb r0, [r1, r0]; bx lr; .balign 4; 1: .word 0",
}
# Routines start on a word, and a 32-bit instruction two bytes on straddles two. The return costs 3.
M4_COSTS = {
    "alu": ("eor r1, r1, r2, ror #7; bic r1, r2, r3; ubfx r1, r2, #3, #4; adds r1, #1; usat r1, #9, r2", 5),
    "multiply": ("umull r1, r2, r3, r3; mla r1, r2, r3, r1", 2),
    "dsp": ("smuad r1, r2, r3; smlabb r1, r2, r3, r1; uadd16 r1, r2, r3; umaal r1, r2, r3, r3", 4),
    "divide": ("udiv r1, r0, r0", 7),
    "loads": ("ldr r1, [r0]; ldrh r2, [r0, #4]; ldr.w r3, [r0, #8]", 2 + 1 + 1),
    "chased_pointer": ("str r0, [r0]; ldr r1, [r0]; ldr r2, [r1]; str r2, [r2]", 1 + 2 + 2 + 1),
    "straddling_load": ("ldr r1, [r0]; ldr.w r2, [r0, #4]", 2 + 2),
    "stores": ("movs r2, #4; str r1, [r0]; str r1, [r0, r2]; str.w r1, [r0, r2, lsl #1]", 1 + 1 + 2 + 2),
    "store_after_load": ("ldr r1, [r0]; str r1, [r0, #4]", 2 + 0),
    "unaligned": ("ldr r1, [r0, #2]; nop; ldr r1, [r0, #1]; nop; strh r1, [r0, #1]", 3 + 1 + 4 + 1 + 2),
    "double": ("ldrd r2, r3, [r0]; strd r2, r3, [r0, #8]", 6),
    "multiple": ("ldm r0, {r1-r3, r12}; stm r0!, {r1, r2}; push {r4-r11}; pop {r4-r11}", 5 + 3 + 9 + 9),
    "fpu_moves": ("vmov s0, r1; vmov r1, s0; vmov s0, s1, r1, r2", 1 + 1 + 2),
    "fpu_memory": ("vldr s0, [r0]; vldr s1, [r0, #4]; vldm r0, {s0-s3}; vstr s0, [r0]; vstr d0, [r0]", 12),
    "folded_it": ("cmp r0, r0; ite eq; moveq r1, #1; ldrne r1, [r0]", 1 + 0 + 1 + 1),
    "unfolded_it": ("cmp.w r0, r0; itt ne; movne r1, #1; addne.w r1, r1, r1", 1 + 1 + 1 + 1),
    "loop": ("movs r1, #10; 1: subs r1, #1; bne 1b", 1 + 10 + 9 * 3 + 1),
    "straddling_loop": ("movs r1, #10; 1: subs.w r1, r1, #1; bne 1b", 1 + 10 + 9 * 4 + 1),
    "on_zero": ("cbz r0, 1f; cbnz r0, 1f; nop; 1:", 1 + 3),
    "call": ("mov r12, lr; bl 1f; mov lr, r12; 1:", 1 + 3 + 3 + 1),
    "pop_pc": ("push {r4, lr}; pop {r4, pc}", 3 + 5 - 3),
}
M4_REFUSALS = {
    "unaligned_double": ("adds r0, #2; ldrd r2, r3, [r0]", "unaligned"),
    "spoils_r11": ("mov r11, r0", "did not restore r11"),
    "spoils_s16": ("vmov s16, r0", "did not restore s16"),
    "spoils_fpscr": ("mov r1, #0xc00000; vmsr fpscr, r1", "did not restore fpscr"),
}
M4_OTHERS = {
    **M0_OTHERS,
    "reserves": "sub sp, sp, r0; add sp, sp, r0",
    "indexes": "ldrb r0, [r0, r1]",
    "long_product": "umull r0, r1, r0, r0",
    "selects": "cmp r0, #0; ite eq; moveq r0, #1; movne r0, #2",
    "may_load": "cmp r1, #0; it eq; ldreq r0, [r0]",
}
M3_COSTS = {"multiply": M4_COSTS["multiply"]}
M3_REFUSALS = {
    name: (f".arch armv7e-m; .fpu fpv4-sp-d16; {body}; .arch armv7-m", "no instruction")
    for name, body in {
        "smuad": "smuad r1, r2, r3",
        "smulwb": "smulwb r1, r2, r3",
        "umaal": "umaal r1, r2, r3, r3",
        "uadd16": "uadd16 r1, r2, r3",
        "pkhbt": "pkhbt r1, r2, r3",
        "uxtab": "uxtab r1, r2, r3",
        "uxtb16": "uxtb16 r1, r2",
        "usat16": "usat16 r1, #3, r2",
        "vmov": "vmov s0, r1",
    }.items()
}
RV32_COSTS = {  # in instructions
    "multiply": ("mul a1, a2, a3; mulh a1, a2, a3; c.add a1, a2; lw a1, 4(a0)", 4),
    "loop": ("li a1, 10; 1: addi a1, a1, -1; bnez a1, 1b", 21),
    "call": ("mv t1, ra; jal 1f; mv ra, t1; 1:", 4),
}
RV32_REFUSALS = {
    "atomic": (".word 0x00b525af", "no instruction"),
    "load_float": (".hword 0x6108", "no instruction"),
    "unaligned_word": ("lw a1, 2(a0)", "unaligned"),
    "spoils_s11": ("mv s11, a0", "did not restore s11"),
    "spoils_tp": ("mv tp, a0", "did not restore tp"),
    "spoils_sp": ("addi sp, sp, -16", "stack pointer"),
    "hangs": ("1: j 1b", "after 10,000 instructions"),
}
RV32_OTHERS = {
    "reserves": "sub sp, sp, a0; add sp, sp, a0",
    "below_sp": "sw a0, -4(sp); lw a0, -4(sp)",
    "looks_up": "la a1, 1f; add a1, a1, a0; lbu a0, (a1); ret; 1: .word 0",
    "indexes": "add a0, a0, a1; lbu a0, (a0)",
    "divide": "divu a0, a0, a1",
}
AVR_COSTS = {
    "alu": ("ldi r18, 1; add r18, r18; movw r26, r24; adiw r26, 1", 5),
    "multiply": ("mul r18, r19; clr r1", 3),
    "load_store": ("movw r30, r24; ld r18, Z+; std Z+1, r18; push r18; pop r18", 9),
    "from_flash": ("clr r30; clr r31; lpm r18, Z", 5),
    "loop": ("ldi r18, 10; 1: dec r18; brne 1b", 1 + 10 + 9 * 2 + 1),
    "calls": ("rcall 1f; call 1f; 1:", 3 + 4 + 4 + 4),
    "skips": ("cpse r1, r1; nop; cpse r1, r1; lds r18, 0x100", 2 + 3),
}
AVR_REFUSALS = {
    "beyond_ram": ("sts 0x900, r1", "(?i)invalid write"),
    "null_x": ("clr r26; clr r27; st X+, r1", "null pointer"),
    "null_z": ("clr r30; clr r31; std Z+40, r1", "null pointer"),
    "spoils_r1": ("inc r1", "did not restore r1$"),
    "spoils_y": ("adiw r28, 1", "did not restore r28"),
    "leaves_interrupts_off": ("cli", "left disabled"),
    "hangs": ("1: rjmp 1b", "still running"),
}
_SET_SP = "in r0, 0x3f; cli; out 0x3e, r{1}; out 0x3f, r0; out 0x3d, r{0};".format
AVR_OTHERS = {
    "reserves": "in r18, 0x3d; in r19, 0x3e; movw r20, r18; sub r18, r24; sbc r19, r25;"
    + _SET_SP(18, 19)
    + _SET_SP(20, 21),
    "below_sp": "in r30, 0x3d; in r31, 0x3e; st Z, r24; ld r24, Z",
    "tears_sp": "in r18, 0x3d; in r19, 0x3e; out 0x3e, r19; out 0x3d, r18",
    **{f"skips_adiw_{n}": f"sbrs r24, 0; adiw r24, {n}; inc r24" for n in (11, 12, 15, 60)},
    "skips_sbiw": "cpse r24, r24; sbiw r24, 13; inc r24",
}


TABLES = {
    "atmega328p": (AVR_COSTS, AVR_REFUSALS, AVR_OTHERS),
    "cortex-m0": (M0_COSTS, M0_REFUSALS, M0_OTHERS),
    "cortex-m3": (M3_COSTS, M3_REFUSALS, M4_OTHERS),
    "cortex-m4": (M4_COSTS, M4_REFUSALS, M4_OTHERS),
    "rv32imc": (RV32_COSTS, RV32_REFUSALS, RV32_OTHERS),
}


@functools.cache
def machine(target):
    tables, thumb = TABLES.get(target, TABLES["atmega328p"]), target.startswith("cortex")
    bodies = {name: body if isinstance(body, str) else body[0] for t in tables for name, body in t.items()}
    text = '#include "wattle/arch/kernel.inc"\n'
    for name, body in bodies.items():
        text += "\n".join([f"routine {name}", *body.split(";"), "bx lr" if thumb else "ret"])
        text += f"\nend_routine {name}\n"
    built = lab.machine(target, bodies, extra_sources=[lab.asm_source(text)])
    built.cycle_limit = 10_000
    return built


def run(target, name, **options):
    with machine(target).scope():
        return machine(target).call(name, machine(target).buffer(16), **options)


@pytest.mark.parametrize("name", M0_COSTS)
def test_cortex_m0_cycles(name):
    assert run("cortex-m0", name).cycles == M0_COSTS[name][1] + 3


@pytest.mark.parametrize("name", M4_COSTS, ids="cortex-m4-{}".format)
def test_cortex_m4_cycles(name):
    assert run("cortex-m4", name).cycles == M4_COSTS[name][1] + 3


@pytest.mark.parametrize("name", RV32_COSTS, ids="rv32imc-{}".format)
def test_rv32_instructions(name):
    assert run("rv32imc", name).cycles == RV32_COSTS[name][1] + 1


@pytest.mark.parametrize("name", AVR_COSTS)
def test_avr_cycles(name):
    assert run("atmega328p", name).cycles == AVR_COSTS[name][1] + 4


def test_a_three_byte_program_counter_costs_a_cycle_and_a_byte_a_call():
    result = run("atmega2560", "calls")
    assert (result.cycles, result.stack) == (AVR_COSTS["calls"][1] + 4 + 5, 6)


@pytest.mark.parametrize(
    ("target", "name", "message"),
    [(target, name, message) for target, each in TABLES.items() for name, (_, message) in each[1].items()],
)
def test_refusals(target, name, message):
    with pytest.raises(lab.Fault, match=message):
        run(target, name)
    assert run(target, "multiply").multiplies > 0  # the machine is still good


def test_a_chip_without_a_multiplier_refuses_mul():
    source = lab.asm_source(".global product\nproduct: .word 0x9f23\nret")
    with pytest.raises(lab.Fault, match="no multiplier"):
        lab.machine("avr-nomul", ["product"], extra_sources=[source]).call("product")


def test_the_skip_bug_of_simavr_is_mended():
    for name in (name for name in AVR_OTHERS if name.startswith("skips_")):
        result = machine("atmega328p").call(name, 1)
        assert (result.value, result.cycles) == (2, 2 + 1 + 4), name


@pytest.mark.parametrize(
    ("target", "return_address"), [("atmega328p", 2), ("cortex-m0", 0), ("cortex-m4", 0), ("rv32imc", 0)]
)
def test_the_peak_stack_is_exact_and_may_not_reach_a_buffer(target, return_address):
    chip = machine(target)
    for size in (8, 248, 256, 264, 1000):  # on AVR the stack pointer is torn in between
        assert chip.call("reserves", size).stack == size + return_address
    with chip.scope(), pytest.raises(lab.DoesNotFit, match="stack met"):
        chip.buffer(chip.target.ram - 1000)
        chip.call("reserves", 1000)


@pytest.mark.parametrize("target", ["atmega328p", "cortex-m0", "cortex-m4", "rv32imc"])
def test_interrupts_spoil_what_lies_below_the_stack_pointer(target):
    assert machine(target).call("below_sp", 7).value == 7
    assert machine(target).call("below_sp", 7, interrupts=True).value != 7
    machine(target).call("reserves", 264, interrupts=True)


def test_an_unguarded_write_of_the_stack_pointer_is_noticed():
    with pytest.raises(lab.Fault, match="halves of SP"):
        machine("atmega328p").call("tears_sp", interrupts=True)


@pytest.mark.parametrize("target", ["cortex-m0", "cortex-m4", "rv32imc"])
def test_the_trace_holds_flash_reads(target):
    chip = machine(target)
    first, again, other = (chip.call("looks_up", index, path=True) for index in (0, 0, 1))
    assert first.cycles == other.cycles
    assert chip.divergence(first, again) is None
    assert "flash read at looks_up+0x" in chip.divergence(first, other)


def divergence(target, name, *calls, **options):
    chip = machine(target)
    return chip.divergence(*(chip.call(name, *arguments, path=True, **options) for arguments in calls))


@pytest.mark.parametrize("target", ["cortex-m4", "rv32imc"])
def test_the_trace_holds_addresses_of_ram_if_asked(target):
    calls = (bytes(2), 0), (bytes(2), 1)
    assert divergence(target, "indexes", *calls) is None
    assert "RAM address at indexes" in divergence(target, "indexes", *calls, addresses=True)


@pytest.mark.parametrize(
    ("target", "name", "timed"),
    [("cortex-m3", "long_product", True), ("cortex-m4", "long_product", False), ("rv32imc", "divide", True)],
)
def test_the_trace_holds_the_operands_that_steer_time(target, name, timed):
    found = divergence(target, name, (5, 1), (1 << 30, 1))
    assert f"operand at {name}" in found if timed else found is None


@pytest.mark.parametrize("target", ["cortex-m4"])
def test_an_it_block_shows_in_the_trace_only_if_it_guards_memory(target):
    assert divergence(target, "selects", (0,), (1,)) is None
    assert divergence(target, "may_load", (bytes(4), 0), (bytes(4), 1)) is not None
