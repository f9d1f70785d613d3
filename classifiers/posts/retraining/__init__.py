"""Teaches the shipped model a team's judgements, and checks what comes of it."""
