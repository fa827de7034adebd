"""What Bluffhouse keeps, in SQLite."""
