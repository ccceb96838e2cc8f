"""The FPGA core's benches and synthesis flow. The core itself is in src/."""

from lab import worktree

worktree.add_to_path()
