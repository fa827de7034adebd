"""The `bluffhouse` command."""
