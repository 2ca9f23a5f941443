"""The user's own model: a function, an outside program or a surrogate, and the running of it."""
