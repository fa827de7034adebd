"""The picture of each result, board and profile. Drawing is slow: call these off the event loop."""

from collections.abc import Iterable, Sequence

from bot.arena import boards, records
from bot.arena.boards import Standing
from bot.arena.profiles import RIVAL_GAMES, Profile
from bot.arena.records import Result
from bot.pictures import ballots, ending, leaderboard, ship
from bot.pictures import profile as portrait
from bot.pictures.picture import Picture
from bot.providers.spending import dollars
from bot.ratings.ladder import shown
from games.core import Ballots, Event, Game
from storage.competitors import Kind
from storage.matches import MatchRecord

KINDS = {Kind.MODEL: "model", Kind.HOUSE: "scripted", Kind.PERSON: "person"}
INTERVAL = "90% interval"


def kind_of(kind: Kind) -> str:
    return KINDS.get(kind, kind.value)


def end_card(game: Game, result: Result) -> Picture:
    record, seats = result.record, []
    for seat in record.seats[: ending.MOST_SEATS]:
        holder, points = result.holders[seat.name], seat.tallies.get("points")
        rating, change = records.rating_change(seat) or (None, None)
        seats.append(
            ending.SeatResult(
                seat.name,
                seat.role,
                _bare(holder.name, holder.kind),
                bool(seat.won),
                kind_of(holder.kind),
                hidden=seat.role == game.roles[0].name,
                points=None if points is None else round(points),
                rating=rating,
                change=change,
            )
        )
    usd = 0 if record.total("unpriced_tokens") else record.total("usd")
    cost = f"Cost {dollars(usd)}" if usd else ""
    note = f"Game {record.id}" + " · unrated" * (not record.rated)
    return ending.end_card(
        ending.EndCard(game.title, record.summary or record.reason or "", seats, cost, note)
    )


def held_ballots(events: Iterable[Event]) -> list[tuple[str, Ballots]]:
    """Each ballot in which anyone was named, with its chapter."""
    return [
        (e.chapter, counted) for e in events if (counted := e.read(Ballots)) and any(counted.votes.values())
    ]


def votes(game: Game, record: MatchRecord, events: Iterable[Event]) -> Picture | None:
    """The last ballots in which anyone was named, if there were any."""
    role = game.roles[0].name
    hidden = {seat.name for seat in record.seats if seat.role == role}
    held = [ballots.Ballot(chapter, counted.votes, hidden) for chapter, counted in held_ballots(events)]
    if not held:
        return None
    seats, most = [seat.name for seat in record.seats[: ballots.MOST_SEATS]], ballots.MOST_BALLOTS
    title = "Who voted for whom" + f": the last {most}" * (len(held) > most)
    return ballots.who_voted(ballots.Votes(seats, held[-most:], role, title))


def film(game: Game, events: Sequence[Event]) -> Picture | None:
    """The animated map of a game that has one. A long match keeps its ends, and moments evenly between."""
    scenes, most = game.scenes(events), ship.MOST_SCENES
    if len(scenes) > most:
        scenes = [scenes[step * (len(scenes) - 1) // (most - 1)] for step in range(most)]
    return ship.animation(scenes) if scenes else None


def board(title: str, subtitle: str, page: Iterable[Standing]) -> Picture:
    rows = [
        leaderboard.Standing(
            each.rank,
            _bare(each.name, each.kind),
            kind_of(each.kind),
            each.rating,
            each.low,
            each.high,
            each.wins,
            each.losses,
            each.provisional,
        )
        for each in page
    ]
    return leaderboard.leaderboard(leaderboard.Board(title, subtitle, rows, INTERVAL))


def figures(game: Game, standing: Standing) -> list[portrait.Figure]:
    """The game's measures, the cost and the share of invalid moves, each where it applies."""
    told = {
        measure.label: boards.format_measure(measure, standing.measures[measure.key])
        for measure in game.measures
        if measure.key in standing.measures
    }
    if standing.usd_a_game is not None:
        told["Cost a game"] = dollars(standing.usd_a_game)
    if standing.invalid_share is not None and (standing.invalid_share or standing.kind == Kind.MODEL):
        told["Invalid moves"] = f"{standing.invalid_share:.1%}"
    return [portrait.Figure(*figure) for figure in told.items()]


def career(profile: Profile) -> portrait.Profile:
    """What a profile shows, for its picture and its text alike."""
    who, standing = profile.competitor, profile.standing
    name, about = _bare(who.name, who.kind), f"{kind_of(who.kind)} · {profile.game.title}"
    apart = [
        portrait.Figure(f"{variant.capitalize()} games won", f"{score.wins:,} of {score.games:,}")
        for variant, score in profile.variants.items()
    ]
    if standing is None:
        return portrait.Profile(name, about, figures=apart)
    # A past game's σ is not stored, so only today's rating has a range.
    past = [portrait.Rating(points, points, points) for points in map(shown, profile.history[:-1])]
    return portrait.Profile(
        name,
        f"{about} · rank {standing.rank} of {profile.field}",
        standing.wins,
        standing.losses,
        [*past, portrait.Rating(standing.rating, standing.low, standing.high)],
        [
            portrait.Record(role, each.wins, each.games - each.wins, shown(each.mu))
            for role, each in standing.roles.items()
            if each.games
        ],
        [
            portrait.Record(each.name, each.wins, each.games - each.wins)
            for each in profile.rivals[: portrait.MOST_RECORDS]
        ],
        [*figures(profile.game, standing), *apart][: portrait.MOST_FIGURES],
        standing.provisional,
        "Head to head" + f", last {RIVAL_GAMES:,} games" * (standing.games > RIVAL_GAMES),
    )


def _bare(name: str, kind: Kind) -> str:
    """Without the label that a picture shows beside the name anyway."""
    return name.removesuffix(f" ({kind_of(kind)})")
