"""The propagation kind."""
