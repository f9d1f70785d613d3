"""Reads posts from files, a row at a time. `formats.open_source` gives rows, and `posts` checks them."""
