"""The gateway's side of the node link. docs/protocol.md has the bytes."""
