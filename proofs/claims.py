"""What is proved. README.md has the same in words."""

from dataclasses import replace

from .every_input import EveryInput
from .frama_c import Eva, Wp
from .smtbmc import Smtbmc

NUMBERS = "wattle_journal_above wattle_journal_copy wattle_journal_stamp"
ASCON = "add_key wattle_ascon_permute wattle_ct_differ"

# Which bytes of a record are filled depends on its content, so here a local starts with any value.
LINKS = "-eva-initialized-locals -eva-auto-loop-unroll=32"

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
    covers="node/node node/node_[aijpr]* node/node_frames",
    uses="sym/ascon* core/crc32 core/callback core/ct",
    dead={"take_identity": 1, "wattle_node_announce_several": 1},  # no flash; the limit of 64 pieces
    contracts="wattle_crc32 duplex",
    unrolled=f"{NUMBERS} {ASCON} wattle_journal_open wattle_node_load wattle_node_run_in take_identity "
    "erase_identity start wattle_node_stamp write_code seal_pieces",
    options=LINKS,
)
GATEWAY = Eva(
    "gateway",
    covers="node/node_gateway node/slip sym/ascon*",
    uses="node/node_frames core/callback core/ct",
    contracts="duplex wattle_slip_read",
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
    "wattle_link_repeat wattle_hpke_seal exhausted count_message",
    options=LINKS,
)
REDUCTIONS = Eva(
    "reductions",
    uses="core/ntt_tables",
    reaches="mlkem_montgomery canonical montgomery reduce sntrup_reduce sntrup_third",
    options="-eva-interprocedural-splits",
)
DECODERS = Eva(
    "decoders",
    uses="sntrup/sntrup_codec sntrup/sntrup_sets ntru/ntru_codec rlwe/rlwe_chunk core/callback core/io",
    reaches="wattle_sntrup_decode wattle_sntrup_split wattle_sntrup_check_smalls "
    "wattle_ntru_unpack wattle_ntru_digits wattle_ntru_take_message wattle_bits_get unpack "
    "wattle_rlwe_decode",
    dead={"wattle_sntrup_decode": 4},  # other builds' sides of a constant condition
    forgetful=True,
    options="-eva-min-loop-unroll=2000 -eva-split-return=auto",
)
MLKEM_DECODERS = Eva(
    "mlkem_kernels",
    uses="core/ntt* sym/keccak_permute",
    reaches="wattle_mlkem_decompress wattle_mlkem_is_reduced multiply_pair",
    invariants="wattle_mlkem_multiply",
    contracts="times_field",
    forgetful=True,
    options="-eva-min-loop-unroll=300 -eva-split-return=auto",
)
MLKEM = Eva(
    "mlkem",
    covers="mlkem/mlkem mlkem/mlkem_hash mlkem/mlkem_pke mlkem/mlkem_work",
    uses="mlkem/mlkem_vector mlkem/mlkem_sets core/callback core/io core/set core/ct",
    dead={
        **{"open_for_keygen": 1, "decapsulate": 4, "wattle_mlkem_z_at": 1},  # prepared keys
        "wattle_mlkem_pke_decrypt": 1,  # another build's side of a constant condition
    },
    contracts="xor_into",
    unrolled="wattle_mlkem_open open_for_keygen wattle_mlkem_keygen wattle_mlkem_keygen_from_seed "
    "wattle_mlkem_encaps_stream wattle_mlkem_decaps_stream compare wattle_mlkem_hash_key "
    "wattle_mlkem_hash_rejection wattle_mlkem_multiply_by_encoded sample_kept_entries multiply_row "
    "wattle_mlkem_pke_keygen wattle_mlkem_pke_encrypt wattle_mlkem_pke_decrypt "
    "wattle_keccak_absorb wattle_keccak_squeeze wattle_ct_differ",
    options="-eva-split-return=0",
)


def in_part(proof: Eva, reaches: str, flags: str = "") -> Eva:
    """The same for a build or a harness that leaves some of the code out."""
    return replace(proof, covers="", uses=f"{proof.covers} {proof.uses}", reaches=reaches, flags=flags)


def large(proof: Eva) -> Eva:
    """The same with more sizes. It only has to reach the end of its harness."""
    return in_part(proof, "", "-DLARGE")


MLKEM_SETS = {
    "mlkem512": replace(MLKEM, flags="-DSET=wattle_mlkem512 -DWIDE_POINTERS"),
    "mlkem768": in_part(MLKEM, "wattle_mlkem_sample_eta2", "-DSET=wattle_mlkem768 -DWIDE_POINTERS"),
}

PROOFS: dict[str, Eva | Wp | EveryInput | Smtbmc] = {
    "journal": JOURNAL,
    "journal-without-flash": in_part(JOURNAL, "wattle_journal_open find_newest overwrite"),
    "node": NODE,
    "node-large": large(NODE),
    "node-lengths": in_part(NODE, "take_command confirm", "-DEVERY_LENGTH"),
    "gateway": GATEWAY,
    "gateway-lengths": in_part(GATEWAY, "find_stage_key", "-DEVERY_LENGTH"),
    "link": LINK,
    "link-large": large(LINK),
    "link-lengths": in_part(LINK, "wattle_link_check_fragment", "-DEVERY_LENGTH"),
    "crc32": Wp("core/crc32", "wattle_crc32", "-wp-model=Typed+cast"),
    "duplex": Wp("sym/ascon", "duplex wattle_load32_le wattle_store32_le"),
    "slip": Wp("node/slip", "wattle_slip_read"),
    "reductions": REDUCTIONS,
    "every-input": EveryInput("-DCONSTANT_STEP=256"),
    "decoders": DECODERS,
    "decoders-large": large(DECODERS),
    "small-decoder": Eva(
        "small_decoder", uses="sntrup/sntrup_codec", reaches="wattle_sntrup_small_unpack", forgetful=True
    ),
    "mlkem-decoders": MLKEM_DECODERS,
    "mlkem-kernels": large(MLKEM_DECODERS),
    "mlkem-sampling": Wp(
        "mlkem/mlkem_poly",
        "wattle_mlkem_multiply",
        "-inline-calls=wattle_mlkem_first_field,wattle_mlkem_second_field",
    ),
    **MLKEM_SETS,
    "buses": Smtbmc(),
}


def on(machines: str, *names: str) -> list[tuple[str, str]]:
    return [(name, machine) for name in names for machine in machines.split()]


QUICK = [
    *on("int16 int32", "journal", "node", "gateway", "link", "crc32", "reductions", "small-decoder"),
    *on("int16", "duplex", "slip", "decoders", "mlkem-decoders"),
    *on("gcc", "every-input"),
    *on("1087 1499", "buses"),
]
# node-large and link-large are in no run, and so prove nothing yet.
RUNS = [
    *QUICK,
    *on("int16", "node-lengths", "link-lengths", "mlkem-kernels", "mlkem512"),
    *on("int16-small", "journal-without-flash", "node", "decoders-large"),
    *on(
        "int32", "duplex", "slip", "gateway-lengths", "link-lengths", "mlkem-sampling", "mlkem512", "mlkem768"
    ),
]
