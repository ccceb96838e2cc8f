"""Machine-checked proofs: `make prove`. README.md says what each one shows."""
