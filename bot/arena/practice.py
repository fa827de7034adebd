"""Games that let a team try its agent. They are neither stored nor rated."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass

from bot.arena import agents, entrants
from bot.arena.agents import Handin
from bot.arena.arena import Arena
from bot.arena.bench import Bench
from bot.arena.competition import ROUNDS
from bot.arena.runner import UNHURRIED_SECONDS
from bot.arena.spend import new_account, one_off_purse
from bot.players.agents.allowance import Allowance
from bot.players.agents.player import AgentPlayer, Entrant, Note
from bot.players.house import HousePlayer
from bot.players.player import Player
from games.core import Cause, Event, Match, Missed, Played, Seat, Setup, Strength
from storage.spending import Payer


@dataclass(frozen=True, slots=True)
class Practice:
    team: str
    seat: Seat
    numbering: tuple[str, ...]
    """The seats, as the agent numbers them."""
    points: float
    defaults: int
    events: list[Event]
    notes: list[Note]
    tokens: dict[int, int]
    """By round."""


async def practise(
    arena: Arena, handin: Handin, games: int, size: int | None, seed: int
) -> AsyncGenerator[Practice, None]:
    """Seat the agent among house players: as a non-spy, then as the spy, and so on."""
    game = arena.game(entrants.GAME)
    async with (
        agents.checked(arena, handin) as entrant,
        one_off_purse(arena, new_account("trial"), Payer()) as purse,
    ):
        for number in range(games):
            match = game.start(Setup(seed=seed + number, size=size, options={"rounds": ROUNDS}))
            role = game.roles[1 - number % 2].name
            seat = next(each for each in match.seats.values() if each.role == role)
            yield await _play(arena, match, seat, entrant, Allowance(arena.language, purse.meter()))


async def _play(arena: Arena, match: Match, seat: Seat, entrant: Entrant, allowance: Allowance) -> Practice:
    game, seed = arena.game(entrants.GAME), match.setup.seed
    notes: list[Note] = []
    players: dict[str, Player] = {name: HousePlayer(game, Strength.EASY, name, seed) for name in match.seats}
    players[seat.name] = agent = AgentPlayer(entrant, arena.launcher, allowance, seed, notes.append)
    bench = Bench(match, players, lambda: None)
    try:
        await bench.start()
        while match.outcome is None:
            bench.ask(UNHURRIED_SECONDS)
            await bench.wait_for_all()
            while question := bench.take_answered():
                answer, who, which = question.answer.result(), question.decision.seat, question.decision.id
                if isinstance(answer, Cause):
                    match.apply(Missed(at=0, seat=who, decision=which, cause=answer))
                else:
                    move, given = answer.move.name, answer.move.model_dump(mode="json")
                    match.apply(Played(at=0, seat=who, decision=which, move=move, arguments=given))
    finally:
        await bench.close()
    points, defaults = match.outcome.tallies[seat.name]["points"], match.missed[seat.name].total()
    return Practice(
        entrant.team, seat, agent.numbering, points, defaults, match.events, notes, allowance.used()
    )
