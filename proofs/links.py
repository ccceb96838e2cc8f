"""What is proved of the links, their storage and Ascon."""

from .claims import Proof, in_part, large, on
from .frama_c import Eva, EveryLength, Wp

NUMBERS = "wattle_journal_above wattle_journal_copy wattle_journal_stamp"
ASCON = "add_key wattle_ascon_permute wattle_ct_differ"

LINKS = "-eva-auto-loop-unroll=32"

JOURNAL = Eva(
    "journal",
    covers="storage/*",
    uses="core/crc32 core/callback",
    dead={"measure": 1},  # the branch for a build without flash
    contracts="wattle_crc32",
    unrolled=f"{NUMBERS} use measure wattle_journal_open count overwrite",
)
NODE = Eva(
    "node suite journal_model",
    covers="node/node node/node_[aijr]*",
    reaches="wattle_node_draw set_nonce wattle_node_derive wattle_node_cipher wattle_node_step "
    "wattle_node_advance wattle_node_reply_key wattle_node_same",
    uses="node/node_piece node/node_frames sym/ascon* core/crc32 core/callback core/ct",
    dead={"take_identity": 1, "wattle_node_announce_several": 1},  # no flash; the limit of 64 pieces
    contracts="wattle_crc32 duplex wattle_node_encode",
    invariants="wattle_node_draw",
    unrolled=f"{NUMBERS} {ASCON} wattle_journal_open wattle_node_load wattle_node_run_in take_identity "
    "begin_frame wattle_node_seal erase_identity start wattle_node_stamp write_code seal_pieces",
    options=LINKS,
)
GATEWAY = Eva(
    "gateway",
    covers="node/node_gateway* node/slip sym/ascon*",
    uses="node/node_frames core/callback core/ct",
    reaches="wattle_node_multiply",
    contracts="duplex wattle_slip_read",
    invariants="wattle_node_gateway_decode piece_at wattle_slip_write",
    unrolled=f"{ASCON} fill_field wattle_slip_write wattle_node_multiply find_stage_key "
    "wattle_node_reply_key",
    options="-eva-domains=octagon",
)
LINK = Eva(
    "link suite",
    covers="link/*",
    uses="hpke/hpke core/set core/crc32 core/callback core/ct",
    contracts="wattle_crc32",
    unrolled="wattle_ct_differ wattle_fragment_write check_call wattle_link_send wattle_link_start "
    "wattle_link_repeat wattle_store_advance wattle_hpke_seal exhausted count_message",
    invariants="wattle_fragment_write draw_coins",
    options=f"{LINKS} -eva-partition-history=2 -eva-interprocedural-history",
)

PROOFS: dict[str, Proof] = {
    "journal": JOURNAL,
    "journal-without-flash": in_part(JOURNAL, "wattle_journal_open find_newest overwrite"),
    "node": NODE,
    "node-large": large(NODE),
    "gateway": GATEWAY,
    "link": LINK,
    "crc32": Wp("core/crc32", "wattle_crc32", "-wp-model=Typed+cast"),
    "duplex": Wp("sym/ascon", "duplex wattle_load32_le wattle_store32_le"),
    "slip": Wp("node/slip", "wattle_slip_read"),
    "cipher-lengths": EveryLength("cipher.h"),
    "node-lengths": EveryLength("node.c"),
    "pieces-lengths": EveryLength("pieces.c"),
    "gateway-lengths": EveryLength("gateway.c"),
    "decode-lengths": EveryLength("decode.c"),
    "fragments-lengths": EveryLength("fragments.h"),
    # WP cannot judge pointers to functions, which this code compares.
    "link-lengths": EveryLength("link.c", "-no-warn-invalid-pointer"),
}

DEVICE = ["node-lengths", "pieces-lengths", "link-lengths"]
GATEWAY_TOO = ["duplex", "slip", "cipher-lengths", "gateway-lengths", "decode-lengths", "fragments-lengths"]

QUICK = [
    *on("int16 int32", "journal", "node", "gateway", "link", "crc32"),
    *on("int16", "duplex", "slip", "node-lengths"),
]
ALL = [
    *on("int16 int32", "node-large", *DEVICE, *GATEWAY_TOO),
    *on("int16-small", "journal-without-flash", "node"),
    *on("host64", "gateway", *GATEWAY_TOO),
]
SLOW = [run for run in ALL if run not in QUICK]
