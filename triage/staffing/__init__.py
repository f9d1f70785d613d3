"""The staffing replay: how long each level would wait, for a team of some size and an order of reading."""
