"""Bot Among Us: people and models chat under aliases, and vote on who is an AI."""

from games.bot_among_us.game import BotAmongUs

__all__ = ["BotAmongUs"]
