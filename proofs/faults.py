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
    "a-journal-left-unset": Fault(
        "journal", "int16", C + "storage/journal.c",
        "sizeof *journal - offsetof(wattle_journal, end)", "offsetof(wattle_journal, slot)", "uninitialized"),
    "a-failed-reading-used": Fault(
        "link", "int16", C + "link/store.c",
        "WATTLE_TRY(load(store, &byte, offset, 1));", "(void)load(store, &byte, offset, 1);",
        "uninitialized"),
    "a-reply-of-1000-bytes-overruns": Fault(
        "node-lengths", "int16", C + "node/node.c",
        "text, in->len, REPLY", "text, in->len + (in->len == 1000), REPLY", "wattle_node_cipher_requires"),
    "a-reading-of-1000-bytes-overruns": Fault(
        "gateway-lengths", "host64", C + "node/node_gateway.c",
        "len -= WATTLE_NODE_OVERHEAD_BYTES;", "len -= WATTLE_NODE_OVERHEAD_BYTES - (len == 1000);",
        "wattle_node_gateway_open_call"),
    "a-tag-one-byte-late": Fault(
        "cipher-lengths", "int32", C + "node/node_frames.c",
        "wattle_node_same(body + len,", "wattle_node_same(body + len + 1,", "wattle_node_same_requires"),
    "a-block-too-many": Fault(
        "decode-lengths", "int32", C + "node/node_gateway_decode.c",
        "x != 0 && i < count - 1", "x != 0 && i < count", "call_block"),
    "a-column-too-many": Fault(
        "pieces-lengths", "int32", C + "node/node_piece.c",
        "++coder->column == coder->width", "coder->column++ == coder->width", "wattle_node_encode_loop"),
    "a-fragment-of-1000-bytes-overruns": Fault(
        "fragments-lengths", "int16", C + "link/fragment.c",
        "len -= FRAGMENT_MAC_BYTES;", "len -= FRAGMENT_MAC_BYTES - (len == 1000);",
        "wattle_ct_differ_requires"),
    "a-workspace-without-its-frame": Fault(
        "link-lengths", "int32", C + "link/link.c",
        "work, work_len - frame_bytes);", "work, work_len);", "wattle_link_"),
    "an-announcement-without-its-workspace": Fault(
        "node", "int32", C + "node/node_announce.c",
        "wattle_check_work(WATTLE_NODE_WORK(0),", "wattle_check_work(1,", "make_pieces"),
    "a-fragment-without-its-number": Fault(
        "link", "int32", C + "link/fragment.c",
        "frame[FRAGMENT_NUMBER] = 0;", "", "'set'"),
    "a-claim-that-no-call-can-meet": Fault(
        "fragments-lengths", "int32", "proofs/c/lengths/fragments.h",
        "readable(frame, len);", "readable(frame, len) && len < 0;", "smoke"),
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
    "one-constant-in-thousands": Fault(
        "every-operand", "gcc", C + "core/ntt.h",
        "<< 32) + (q) / 2)", "<< 32) + ((w) == 3000 ? 9 * (q) : (q) / 2))", "wattle_ntt_multiply"),
    "toom-rounds-down": Fault(
        "sntrup-toom", "gcc", C + "sntrup/sntrup_toom.c",
        "q) + 0x8000)", "q) + 0x1000)", "nearest"),
    "the-comb-shrinks-too-little": Fault(
        "sntrup-comb", "gcc", C + "sntrup/sntrup_comb.c",
        "m.reciprocal >> 8)", "(m.reciprocal >> 8) - 9)", "shrink"),
    "sntrup761-reads-a-byte-more": Fault(
        "decoders-large", "int32", C + "sntrup/sntrup_sets.c",
        "0, 2, 1156)", "0, 2, 1157)", "wattle_sntrup_decode"),
    "an-index-beyond-n": Fault(
        "ntru-key", "int16", C + "ntru/ntru_sparse.c",
        "candidate & valid)", "candidate)", "in_range"),
    "too-many-indices": Fault(
        "ntru-key", "int32", C + "ntru/ntru_sparse.c",
        "wanted & wattle_ct_less(kept, indices->full + 1u) & 1", "wanted & 1", "loop invariant"),
    "offers-never-closed-up": Fault(
        "ntru-key-dense", "int32", C + "ntru/ntru_dense.c",
        "indices->n + indices->n / 2 - 16", "2 * indices->n", "out of bounds write"),
    "too-little-room-for-offers": Fault(
        "ntru-key-host", "host64", C + "ntru/ntru_layout.h",
        "(12 * WATTLE_NTRU_PADDED_(n))", "(10 * WATTLE_NTRU_PADDED_(n))", "out of bounds write"),
    "the-sponge-adds-a-part-as-a-word": Fault(
        "mlkem-xor", "int32", C + "sym/keccak.c",
        "(uintptr_t)from | len)", "(uintptr_t)from)", "xor_into"),
    "a-twiddle-past-the-table": Fault(
        "mlkem-kernels", "int32", C + "core/ntt.c",
        "uint32_t w = wattle_rom_u32(twiddle++);", "uint32_t w = wattle_rom_u32(++twiddle + 1);", "forward"),
    "a-product-past-its-entry": Fault(
        "mlkem-entry", "int16", C + "mlkem/mlkem_vector.h",
        "product->count / 2 * 3", "(product->count + 1) / 2 * 3", "readable"),
    "a-product-past-its-part": Fault(
        "mlkem-entry", "int16-small", C + "mlkem/mlkem_vector.c",
        "MLKEM_PART_N / 2 * 3 - done", "MLKEM_PART_N / 2 * 3", "readable"),
    "a-nibble-too-far": Fault(
        "mlkem-part", "int16-small", C + "mlkem/mlkem_poly.c",
        "nibbles[at] >> 4", "nibbles[at + 1] >> 4", "wattle_mlkem_transform_part"),
    "nibbles-spread-past-the-workspace": Fault(
        "mlkem512-small", "int16-small", C + "mlkem/mlkem_vector.c",
        "w->scratch.poly + MLKEM_N;", "w->scratch.poly + MLKEM_N + 16;", "wattle_mlkem_sample_transformed"),
    "a-private-key-too-short": Fault(
        "mlkem768", "int16", C + "mlkem/mlkem.h",
        "PRIVATE_KEY_BYTES  2400", "PRIVATE_KEY_BYTES  2399", "generate"),
    "a-ciphertext-too-short": Fault(
        "mlkem1024", "int32", C + "mlkem/mlkem.h",
        "1024_CIPHERTEXT_BYTES   1568", "1024_CIPHERTEXT_BYTES   1567", "readable"),
    "a-prepared-row-too-far": Fault(
        "mlkem512-prepared", "int16", C + "mlkem/mlkem_prepared.c",
        "i * w->shape.k + j)", "i * w->shape.k + j + 1)", "readable"),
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
