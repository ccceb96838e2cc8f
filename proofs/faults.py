"""Faults to plant in a copy of the tree, each with the proof that must object, and a part of what it says."""

from typing import NamedTuple


class Fault(NamedTuple):
    proof: str
    machine: str
    file: str
    sound: str
    faulty: str
    objection: str
    quick: bool = False


C, RTL = "src/wattle/", "rtl/src/wattle_"

# fmt: off
FAULTS = {
    "a-record-too-long": Fault(
        "journal", "int16", C + "storage/journal.c",
        "slot.length > JOURNAL_RECORD_BYTES", "slot.length > 200", "read_record", quick=True),
    "a-command-one-byte-too-long": Fault(
        "node", "int16", C + "node/node.c",
        "in->len > in->command_cap", "in->len - 1 > in->command_cap", "take_command"),
    "an-identity-too-short": Fault(
        "node", "int32", C + "node/node_identity.c",
        "len != WATTLE_NODE_IDENTITY_BYTES", "len > WATTLE_NODE_IDENTITY_BYTES", "take_identity"),
    "a-shift-that-needs-32-bits": Fault(
        "node", "int16", C + "node/node.c",
        "(uint32_t)node->id[1] << 8", "node->id[1] << 8", "signed overflow"),
    "a-frame-without-its-tag": Fault(
        "gateway", "int32", C + "node/node_gateway.c",
        "fits(len, WATTLE_NODE_REPLY_OVERHEAD_BYTES)", "fits(len, 23)", "wattle_node_gateway_reply"),
    "ascon-reads-past-its-key": Fault(
        "gateway", "int16", C + "sym/ascon.c",
        "left = WATTLE_ASCON_KEY_BYTES / sizeof(unit)", "left = 17 / sizeof(unit)", "add_key"),
    "ascon-passes-its-rate": Fault(
        "duplex", "int16", C + "sym/ascon.c",
        "rate == ascon->state.bytes + WATTLE_ASCON_RATE", "rate == ascon->state.bytes + 41", "invariant"),
    "a-serial-frame-too-long": Fault(
        "slip", "int16", C + "node/slip.c",
        "len == reader->cap", "len > reader->cap", "mem_access"),
    "a-fragment-too-full": Fault(
        "link", "int32", C + "link/fragment.c",
        "frame_bytes - FRAGMENT_MAC_BYTES", "frame_bytes - 3", "wattle_fragment_write"),
    "a-callback-unchecked": Fault(
        "link", "int16", C + "link/store.c",
        "store->write == NULL || ", "", "save"),
    "code-that-no-call-reaches": Fault(
        "journal", "int32", C + "storage/journal.c",
        "journal->empty = 0;\n        }", "journal->empty = 1;\n        }", "not reached"),
    "a-reduction-out-of-range": Fault(
        "reductions", "int16", C + "core/ntt.h",
        "+ 3, q)", "+ 30, q)", "in_range", quick=True),
    "a-reduction-off-by-one": Fault(
        "every-input", "gcc", C + "mlkem/mlkem_poly.c",
        "(uint32_t)1 << 17", "(uint32_t)1 << 14", "canonical"),
    "sntrup-reads-a-byte-more": Fault(
        "decoders", "int32", C + "sntrup/sntrup_codec.c",
        "(size_t)index * level.bytes, all)", "(size_t)index * level.bytes, all + 1)", "wattle_sntrup_decode"),
    "a-harness-that-never-ends": Fault(
        "small-decoder", "int16", C + "sntrup/sntrup_codec.c",
        "i < p; i++", "i < p; i += 0", "of main were not reached", quick=True),
    "ntru-writes-a-word-more": Fault(
        "decoders", "int16", C + "ntru/ntru_codec.c",
        "poly[7] = (b9", "poly[8] = (b9", "wattle_ntru_unpack"),
    "ring-lwe-reads-a-byte-more": Fault(
        "decoders", "int32", C + "rlwe/rlwe_chunk.c",
        "count + 8 < bits", "count + 7 < bits", "unpack"),
    "mlkem-reads-a-byte-more": Fault(
        "mlkem-decoders", "int32", C + "mlkem/mlkem_poly.c",
        "filled < bits; filled += 8", "filled <= bits; filled += 8", "wattle_mlkem_decompress"),
    "mlkem-samples-too-many": Fault(
        "mlkem-sampling", "int32", C + "mlkem/mlkem_poly.c",
        "half < 2 && count < MLKEM_N", "half < 2", "invariant"),
    "mlkem-keeps-too-much": Fault(
        "mlkem512", "int32", C + "mlkem/mlkem_work.c",
        "work_len >= MLKEM_ENTRY_BYTES && ", "", "wattle_mlkem_encode"),
    "a-stalled-word-changes": Fault(
        "buses", "1499", RTL + "skid.sv",
        "if (!stalled) out_data_o", "out_data_o", "offers_the_first", quick=True),
    "valid-during-reset": Fault(
        "buses", "1499", RTL + "ntru_axis.sv",
        "reply_valid && aresetn", "reply_valid", "quiet_in_reset"),
    "a-word-too-many": Fault(
        "buses", "1087", RTL + "control.sv",
        "(word_ready && !exhausted)", "word_ready", "takes_no_more_than_announced"),
    "a-header-before-a-failure": Fault(
        "buses", "1087", RTL + "control.sv",
        "state_q == Reply && !failed_q;", "state_q == Reply;", "wattle_control"),
}
# fmt: on
