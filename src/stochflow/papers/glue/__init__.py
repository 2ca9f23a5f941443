"""The article on the enhanced GLUE sampler."""
