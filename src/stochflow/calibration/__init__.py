"""The calibration kind."""
