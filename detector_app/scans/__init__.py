"""A class's essays: reading them, checking them, and keeping the results."""
