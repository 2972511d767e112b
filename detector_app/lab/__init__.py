"""Training, calibration and measurement. Checking an essay needs none of it."""
