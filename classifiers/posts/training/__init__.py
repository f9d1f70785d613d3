"""Trains a bundle."""
