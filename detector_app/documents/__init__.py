"""Files become essays."""
