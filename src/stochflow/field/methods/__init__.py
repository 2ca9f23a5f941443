"""The methods of the field kind. They take arrays and return frozen dataclasses."""
