"""Calibrate on my students, and the part of Settings that chooses profiles and scorers."""
