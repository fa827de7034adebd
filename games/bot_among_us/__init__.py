"""Bot Among Us: people and models chat under aliases, and vote on who is an AI."""
