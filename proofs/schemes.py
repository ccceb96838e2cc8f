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
MLKEM_SETS = {
    "mlkem512": replace(MLKEM, flags="-DSET=wattle_mlkem512 -DWIDE_POINTERS"),
    "mlkem768": in_part(MLKEM, "wattle_mlkem_sample_eta2", "-DSET=wattle_mlkem768 -DWIDE_POINTERS"),
}

PROOFS: dict[str, Proof] = {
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

QUICK = [
    *on("int16 int32", "reductions", "small-decoder"),
    *on("int16", "decoders", "mlkem-decoders"),
    *on("gcc", "every-input"),
    *on("1087 1499", "buses"),
]
SLOW = [
    *on("int16", "mlkem-kernels", "mlkem512"),
    *on("int16-small", "decoders-large"),
    *on("int32", "mlkem-sampling", "mlkem512", "mlkem768"),
]
