"""Every write: one function, one transaction, its audit row."""
