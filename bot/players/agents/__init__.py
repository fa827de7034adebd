"""Submitted Spyfall agents: each seat in a confined process of its own."""
