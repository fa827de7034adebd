"""The optional HTTP API. Its field names follow SDG Arena's, so that clients of that need few changes."""
