"""Ratings: the OpenSkill ladder."""
