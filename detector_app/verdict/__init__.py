"""Fusion of the signals, and thresholds, under a calibration profile."""
