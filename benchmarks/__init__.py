"""Times EssayLens as it is used, through the command line and the window, for docs/performance.md."""
