"""From a few measurements to a validated probability model, its samples and its figures."""
