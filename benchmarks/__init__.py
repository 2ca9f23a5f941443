"""Speed against peers, memory, scaling and long statistical studies. Run with `make bench`."""
