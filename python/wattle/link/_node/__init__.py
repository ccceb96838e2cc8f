"""The gateway's side of the node link. docs/how-it-works/protocol.md has the bytes."""
