"""One module for each command: its docstring is the help, `arguments` fills its parser, and `run` does it.

All of them are imported at every start, so each imports its libraries only in `run`.
"""
