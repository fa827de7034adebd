"""Every operation on matches, competitors and boards, written once for all front ends."""
