"""Write the two headers of examples/SelfTest: its known answers, and its cycles in the simulator."""

import json
import re
from collections.abc import Mapping
from typing import Any

from wattle._cli.header import flash_array

from . import arduino
from .board import Board
from .cache import ROOT
from .errors import LabError

FOLDER = ROOT / "examples" / "SelfTest"

_NOTICE = "/* Written by `make self-test`. */\n/* clang-format off */\n"


def _first_case(file: str, **wanted: object) -> Any:
    cases = json.loads((ROOT / "tests" / "vectors" / file).read_text())["cases"]
    return next(case for case in cases if wanted.items() <= case.items() and case.get("message") != "")


def answers() -> str:
    """Outputs of other implementations, from tests/vectors."""
    hpke = _first_case("hpke.json", kem=0x41, kdf=0x11, aead=3, mode=0, made_by="Python cryptography 51.0.1")
    ntru = _first_case("ntru-eess.json", set="ees443ep1")
    sntrup = _first_case("sntrup.json", set="sntrup653")
    constants = {
        "hpke_key": hpke["public_key"],
        "hpke_random": hpke["encap_randomness"],
        "hpke_ciphertext": hpke["enc"],
        "hpke_info": hpke["info"],
        "hpke_message": hpke["messages"][0]["plaintext"],
        "hpke_sealed": hpke["messages"][0]["ciphertext"],
        "ntru_key": ntru["public_key"],
        "ntru_random": ntru["b"],
        "ntru_message": ntru["message"],
        "ntru_ciphertext": ntru["ciphertext"],
        "sntrup_key": sntrup["public_key"],
        "sntrup_random": sntrup["encaps_random"],
        "sntrup_ciphertext": sntrup["ciphertext"],
        "sntrup_secret": sntrup["shared_secret"],
    }
    return _NOTICE + "".join(
        f"\n{flash_array(name, bytes.fromhex(text))}\n" for name, text in constants.items()
    )


def run(files: Mapping[str, str], target: str) -> tuple[list[tuple[str, int, int]], bool]:
    """Each line's verdict, measured cycles and recorded cycles, and whether the sketch passed."""
    output = Board(arduino.compile_sketch(files, target), target).run_until(b".\r\n", seconds=5).decode()
    lines = re.findall(r"^(\w+) .*: (\d+) cycles; simulated (\d+)", output, re.MULTILINE)
    return [(verdict, int(now), int(then)) for verdict, now, then in lines], "Result: passed" in output


def main() -> None:
    (FOLDER / "answers.h").write_text(answers())
    text = _NOTICE + "\nstatic const uint32_t simulated_cycles[4] PROGMEM = {\n"
    files = arduino.example("SelfTest") | {"simulated.h": text + "};"}
    for target in arduino.BOARDS:
        lines, passed = run(files, target)
        if not passed:
            raise LabError(f"the self-test fails on {target}")
        cycles = ", ".join(str(now) for _, now, _ in lines)
        text += f"#ifdef __AVR_{target.upper().replace('MEGA', 'mega')}__\n    {cycles}\n#endif\n"
    (FOLDER / "simulated.h").write_text(text + "};\n")


if __name__ == "__main__":
    main()
