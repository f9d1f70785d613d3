"""Django's own admin beside Lantern, as the rival to its queue page. The product does not include it."""
