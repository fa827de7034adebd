"""Every game that can be played."""

from games.core import Game, ReadAsset

GAMES: tuple[type[Game], ...] = ()


def load_games(read: ReadAsset) -> dict[str, Game]:
    return {game.key: game(read) for game in GAMES}
