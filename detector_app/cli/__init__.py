"""The `essaylens` command."""
