"""The first screen, and what the Help menu opens."""
