"""Signing in, invitations and second factors."""
