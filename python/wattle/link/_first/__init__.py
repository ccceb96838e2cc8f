"""The gateway's side of the first link."""
