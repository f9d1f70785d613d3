"""Measures bundles and writes the model card."""
