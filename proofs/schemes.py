"""What is proved of the schemes, and of the FPGA core."""

from dataclasses import replace

from .claims import Proof, in_part, large, on
from .every_input import EveryInput
from .frama_c import Eva, Wp
from .smtbmc import Smtbmc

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
NTRU_KEY = Eva(
    "ntru_key",
    uses="ntru/ntru_call ntru/ntru_sets ntru/ntru_sves ntru/ntru_dense_kernels ntru/ntru_expanded",
    reaches="check_private_key load_private keep wattle_ntru_indices_offer wattle_ntru_indices_of_trits",
    options="-eva-split-return=auto",
    flags="-DWATTLE_SECRET_INDEXING=1",
)
NTRU_KEY_DENSE = replace(
    NTRU_KEY,
    reaches="load_private wattle_ntru_close_up make_room",
    unrolled="compact",
    options="-eva-split-return=auto "
    "-eva-no-results-function=wattle_ntru_indices_offer,wattle_ntru_indices_of_trits,offer",
    flags="",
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
    "mlkem mlkem_models",
    covers="mlkem/mlkem mlkem/mlkem_hash mlkem/mlkem_pke mlkem/mlkem_work",
    uses="mlkem/mlkem_prepared mlkem/mlkem_sets core/callback core/io core/set core/ct core/prepared "
    "core/crc32",
    dead={
        **{"open_for_keygen": 1, "decapsulate": 4, "wattle_mlkem_z_at": 1},  # for prepared keys
        "wattle_mlkem_pke_decrypt": 1,  # another build's side of a constant condition
    },
    contracts="xor_into wattle_crc32",
    unrolled="wattle_mlkem_open open_for_keygen wattle_mlkem_keygen wattle_mlkem_keygen_from_seed "
    "wattle_mlkem_encaps_stream wattle_mlkem_decaps_stream compare wattle_mlkem_hash_key "
    "wattle_mlkem_hash_rejection wattle_mlkem_multiply_by_encoded sample_kept_entries multiply_row "
    "wattle_mlkem_pke_keygen wattle_mlkem_pke_encrypt wattle_mlkem_pke_decrypt "
    "wattle_mlkem_sample_eta2 wattle_mlkem_sample_eta3 wattle_mlkem_sample_transformed "
    "open_for wattle_mlkem_prepare_public_key wattle_mlkem_prepare_private_key write_public_part "
    "wattle_prepared_check wattle_keccak_absorb wattle_keccak_squeeze wattle_ct_differ",
    options="-eva-split-return=0",
)
PREPARED = replace(
    in_part(
        MLKEM,
        "wattle_mlkem_read_digest wattle_mlkem_multiply_by_prepared expand_entry write_public_part open_for "
        "wattle_mlkem_prepare_public_key wattle_mlkem_prepare_private_key check wattle_prepared_check "
        "decapsulate",
    ),
    dead={"open_for": 1, "check": 4},  # for a plain set, and for flash that is out of reach
)
VECTOR = "wattle_mlkem_sample_transformed wattle_mlkem_sample_entry"
ETA2 = in_part(MLKEM, f"{VECTOR} wattle_mlkem_sample_eta2")
ETA3 = in_part(MLKEM, f"{VECTOR} wattle_mlkem_sample_eta3")


def _at(proof: Eva, size: int, form: str = "") -> Eva:
    sets = f"-DSET=wattle_mlkem{size}{form} -DPLAIN=wattle_mlkem{size}"
    return replace(proof, flags=f"{sets} -DWIDE_POINTERS -include proofs/c/mlkem_entry.h")


OTHER_SETS = {
    **{f"mlkem{size}": _at(ETA2, size) for size in (768, 1024)},
    **{f"mlkem{size}-prepared": _at(PREPARED, size, "_prepared") for size in (512, 768, 1024)},
}

PROOFS: dict[str, Proof] = {
    "reductions": REDUCTIONS,
    "every-input": EveryInput("every_input", "-DCONSTANT_STEP=256"),
    "every-operand": EveryInput("every_input", "-DCONSTANT_STEP=1"),
    "sntrup-toom": EveryInput("every_input_sntrup"),
    "sntrup-comb": EveryInput("every_input_sntrup", "-DCOMB"),
    "decoders": DECODERS,
    "decoders-large": large(DECODERS),
    "small-decoder": Eva(
        "small_decoder", uses="sntrup/sntrup_codec", reaches="wattle_sntrup_small_unpack", forgetful=True
    ),
    "ntru-key": NTRU_KEY,
    "ntru-key-dense": NTRU_KEY_DENSE,
    "ntru-key-host": replace(NTRU_KEY_DENSE, reaches="load_private wattle_ntru_mark"),
    "mlkem-decoders": MLKEM_DECODERS,
    "mlkem-kernels": large(MLKEM_DECODERS),
    "mlkem-part": replace(MLKEM_DECODERS, reaches="wattle_mlkem_transform_part"),
    "mlkem-sampling": Wp(
        "mlkem/mlkem_poly",
        "wattle_mlkem_multiply",
        "-inline-calls=wattle_mlkem_first_field,wattle_mlkem_second_field",
    ),
    "mlkem-entry": Eva("mlkem_entry mlkem_models", reaches="wattle_mlkem_multiply_entry"),
    "mlkem-xor": Eva("mlkem_xor", reaches="xor_into", unrolled="xor_into", flags="-DWIDE_POINTERS"),
    "mlkem512": _at(MLKEM, 512),
    "mlkem512-small": _at(ETA3, 512),  # that build leaves some of the code out
    **OTHER_SETS,
    "buses": Smtbmc(),
}

QUICK = [
    *on("int16 int32", "reductions", "small-decoder"),
    *on("int16", "decoders", "ntru-key", "mlkem-decoders"),
    *on("gcc", "every-input"),
    *on("1087 1499", "buses"),
]
SLOW = [
    *on("gcc", "every-operand", "sntrup-toom", "sntrup-comb"),
    *on("int16 int16-small int32", "decoders-large", "mlkem-entry", *OTHER_SETS),
    *on("int16 int32", "mlkem-kernels", "mlkem-sampling", "mlkem-xor", "mlkem512"),
    *on("int16-small", "mlkem-part", "mlkem512-small"),
    *on("int32", "ntru-key", "ntru-key-dense"),
    *on("host64", "ntru-key-host"),
]
