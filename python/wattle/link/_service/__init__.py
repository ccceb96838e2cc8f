"""The gateway as a service: channels, the loop that stores, and outlets, each in a thread."""
