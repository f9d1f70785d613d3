"""What staff see of one member, beyond a case."""
