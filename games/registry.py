"""Every game that can be played."""

from games.among_us import AmongUs
from games.bot_among_us import BotAmongUs
from games.core import Game, ReadAsset
from games.spyfall import Spyfall

GAMES: tuple[type[Game], ...] = (Spyfall, AmongUs, BotAmongUs)


def load_games(read: ReadAsset) -> dict[str, Game]:
    return {game.key: game(read) for game in GAMES}
