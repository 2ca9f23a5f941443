"""The methods of a homogenization study, on arrays."""
