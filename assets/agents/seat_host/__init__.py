"""Hosts one seat of a submitted agent. It stands alone: it imports nothing else of Bluffhouse.

`agent`, `data`, `nlp` and `util` are the competition's modules, which a submission imports by those names.
"""
