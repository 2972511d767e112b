"""Checks essays: the one path that the window and the command line share."""
