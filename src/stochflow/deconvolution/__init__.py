"""From a sensor's delayed, smoothed readings back to their input (Sirlanci 2018)."""
