"""The OpenSkill ladder, the whole-season fit, and the ways to choose who plays next."""
