"""The forensic report: which seats of a chat read like a model, and why."""
