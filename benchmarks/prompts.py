"""The size of each game's prompts."""

from collections.abc import Iterator
from statistics import mean

import assets
from bot.players.prompt import system_message, tools, user_message
from bot.providers.provider import Provider
from bot.providers.request import Request, compact, tool_body
from bot.providers.spec import ModelSpec
from games.core import Game, Setup, visible
from games.registry import load_games
from tests.games.selfplay import house_scripts, play_steps
from tests.model_server import PRICE

MATCHES = 20
SPEC = ModelSpec(provider="local", model="alpha", price=PRICE)


def prompt_sizes(game: Game, seed: int) -> Iterator[int]:
    """The characters that a model would be sent for each decision of a match between house players."""
    match = game.start(Setup(seed=seed))
    steps, system, offered = play_steps(match, house_scripts(game, match)), system_message(game), tools(game)
    while match.outcome is None:
        for decision in match.due()[:1]:
            request = Request(
                system, (), user_message(visible(match.events, decision.seat), decision), offered
            )
            body = tool_body(Provider("local", ""), SPEC, request)
            yield len(compact([body["messages"], body["tools"]]))
        next(steps)


def main() -> None:
    games = load_games(assets.read_text)
    for game in games.values():
        sizes = [size for seed in range(MATCHES) for size in prompt_sizes(game, seed)]
        print(f"{game.title}: {mean(sizes):,.0f} characters a call on average, {max(sizes):,} at most")


if __name__ == "__main__":
    main()
