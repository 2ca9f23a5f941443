"""Random fields from measurements, as polynomial chaos."""
