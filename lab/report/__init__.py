"""What `make report` writes: the benchmark's tables, the papers' redrawn, charts and the studies."""
