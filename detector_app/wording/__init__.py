"""The core returns codes. They are worded here, once, for the window and the command line."""
