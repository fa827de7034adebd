"""Scripted players for Among Us."""
