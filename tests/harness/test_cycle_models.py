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


@functools.cache
def machine(target):
    on_m0 = target == "cortex-m0"
    tables = (M0_COSTS, M0_REFUSALS, M0_OTHERS) if on_m0 else (AVR_COSTS, AVR_REFUSALS, AVR_OTHERS)
    bodies = {name: body if isinstance(body, str) else body[0] for t in tables for name, body in t.items()}
    text = '#include "wattle/arch/kernel.inc"\n'
    for name, body in bodies.items():
        text += "\n".join([f"routine {name}", *body.split(";"), "bx lr" if on_m0 else "ret"])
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


@pytest.mark.parametrize("name", AVR_COSTS)
def test_avr_cycles(name):
    assert run("atmega328p", name).cycles == AVR_COSTS[name][1] + 4


def test_a_three_byte_program_counter_costs_a_cycle_and_a_byte_a_call():
    result = run("atmega2560", "calls")
    assert (result.cycles, result.stack) == (AVR_COSTS["calls"][1] + 4 + 5, 6)


@pytest.mark.parametrize(
    ("target", "name", "message"),
    [("cortex-m0", name, message) for name, (_, message) in M0_REFUSALS.items()]
    + [("atmega328p", name, message) for name, (_, message) in AVR_REFUSALS.items()],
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


@pytest.mark.parametrize(("target", "return_address"), [("atmega328p", 2), ("cortex-m0", 0)])
def test_the_peak_stack_is_exact_and_may_not_reach_a_buffer(target, return_address):
    chip = machine(target)
    for size in (8, 248, 256, 264, 1000):  # on AVR the stack pointer is torn in between
        assert chip.call("reserves", size).stack == size + return_address
    with chip.scope(), pytest.raises(lab.DoesNotFit, match="stack met"):
        chip.buffer(chip.target.ram - 1000)
        chip.call("reserves", 1000)


@pytest.mark.parametrize("target", ["atmega328p", "cortex-m0"])
def test_interrupts_spoil_what_lies_below_the_stack_pointer(target):
    assert machine(target).call("below_sp", 7).value == 7
    assert machine(target).call("below_sp", 7, interrupts=True).value != 7
    machine(target).call("reserves", 264, interrupts=True)


def test_an_unguarded_write_of_the_stack_pointer_is_noticed():
    with pytest.raises(lab.Fault, match="halves of SP"):
        machine("atmega328p").call("tears_sp", interrupts=True)


def test_the_trace_holds_flash_reads_on_cortex_m0():
    chip = machine("cortex-m0")
    first, again, other = (chip.call("looks_up", index, path=True) for index in (0, 0, 1))
    assert first.cycles == other.cycles
    assert chip.divergence(first, again) is None
    assert "flash read at looks_up+0x2" in chip.divergence(first, other)
