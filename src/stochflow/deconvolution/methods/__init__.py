"""The methods of a deconvolution study, on arrays."""
