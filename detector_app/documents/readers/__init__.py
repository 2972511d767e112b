"""One reader to a format. They run in the reader process only."""
