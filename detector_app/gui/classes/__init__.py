"""Checking a whole class."""
