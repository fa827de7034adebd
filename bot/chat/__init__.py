"""Bluffhouse in Discord: one small cog a feature, with no rule of any game."""
