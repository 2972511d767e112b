"""Fits the app to a teacher's own students, language, scorer or endpoint. It needs numpy alone."""
