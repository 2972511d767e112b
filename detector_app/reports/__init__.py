"""A stored scan as files: the class table, and a PDF for each essay. The writers may run on any thread."""
