"""The HTTP API through which a forum sends consent and posts."""
