"""What runs in a submitted agent's process, and the starter that teams begin from."""
