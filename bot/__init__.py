"""The application: players, ratings, the arena and its front ends."""
