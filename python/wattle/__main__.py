"""`python -m wattle` is the `wattle` command."""

from ._cli import main

main()
