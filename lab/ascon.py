"""Ascon-AEAD128 as NIST SP 800-232 defines it, with the S-box as its table. Slow, and for checking only."""

S_BOX = bytes.fromhex("040b1f141a1509021b0508121d03061c1e13070e000d1118100c0119160a0f17")
ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))
INITIAL_VALUE = (0x00001000808C0001).to_bytes(8, "little")
RATE = 16


def permute(state: bytes, rounds: int) -> bytes:
    words = [int.from_bytes(state[at : at + 8], "little") for at in range(0, 40, 8)]
    for number in range(12 - rounds, 12):
        words[2] ^= 0xF0 - 15 * number
        rows = [f"{word:064b}" for word in words]
        columns = [f"{S_BOX[int(''.join(bits), 2)]:05b}" for bits in zip(*rows, strict=True)]
        rows = ["".join(bits) for bits in zip(*columns, strict=True)]
        words = [
            int(row, 2) ^ int(row[-a:] + row[:-a], 2) ^ int(row[-b:] + row[:-b], 2)
            for row, (a, b) in zip(rows, ROTATIONS, strict=True)
        ]
    return b"".join(word.to_bytes(8, "little") for word in words)


def _xor(state: bytes, at: int, data: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(state, (bytes(at) + data).ljust(40, b"\0"), strict=True))


def _blocks(data: bytes) -> list[bytes]:
    return [(data + b"\1")[at : at + RATE] for at in range(0, len(data) + 1, RATE)]


def seal(key: bytes, nonce: bytes, aad: bytes, plaintext: bytes) -> bytes:
    """The ciphertext, then the whole tag."""
    state = _xor(permute(INITIAL_VALUE + key + nonce, 12), 24, key)
    for block in _blocks(aad) if aad else []:
        state = permute(_xor(state, 0, block), 8)
    state, ciphertext = _xor(state, 39, b"\x80"), b""
    for number, block in enumerate(_blocks(plaintext)):
        state = _xor(permute(state, 8) if number else state, 0, block)
        ciphertext += state[:RATE]
    return ciphertext[: len(plaintext)] + _xor(permute(_xor(state, 16, key), 12), 24, key)[24:]
