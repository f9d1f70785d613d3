"""Pure functions over the text of a post."""
