"""What the methods that train a network from words have in common."""
