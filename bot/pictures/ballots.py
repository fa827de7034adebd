"""Who voted for whom: a column for each voter, and a row for each ballot."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bot.pictures.avatars import piece
from bot.pictures.canvas import Canvas
from bot.pictures.lettering import spoken, width
from bot.pictures.picture import Picture
from bot.pictures.sheet import LEFT, RIGHT, TOP, check_room, sheet
from bot.pictures.style import FELT, IVORY, MIST, ROSE, SMALL, WIDTH, mix

MOST_SEATS, MOST_BALLOTS = 12, 20
HIDDEN_VOTER = mix(FELT, ROSE, 0.16)


@dataclass(frozen=True, slots=True)
class Ballot:
    label: str
    """Such as "Meeting 2: Red is ejected"."""
    votes: Mapping[str, str | None]
    """Each voter's target, or None for no one. A seat that is left out had no vote."""
    hidden: Collection[str] = ()
    """The seats on the side that hides, which in some games changes from round to round."""


@dataclass(frozen=True, slots=True)
class Votes:
    seats: Sequence[str]
    ballots: Sequence[Ballot]
    hidden_role: str
    title: str = "Who voted for whom"


@dataclass(frozen=True, slots=True)
class _Grid:
    columns: Mapping[str, float]
    pitch: float
    named: bool
    """Whether columns are wide enough for a name under every token."""

    @property
    def row(self) -> int:
        return 122 if self.named else 94


def _draw_ballot(canvas: Canvas, grid: _Grid, ballot: Ballot, top: float) -> None:
    bottom, y = top + grid.row - 6, top + 59
    canvas.card((LEFT, top, RIGHT, bottom), FELT)
    canvas.text((LEFT + 12, top + 18), ballot.label, room=RIGHT - LEFT - 24)
    for voter, x in grid.columns.items():
        if voter in ballot.hidden:
            half = min(grid.pitch / 2 - 1, 48)
            canvas.card((x - half, y - 26, x + half, bottom - 3), HIDDEN_VOTER, 10, ROSE)
        if voter not in ballot.votes:
            continue
        target = ballot.votes[voter]
        if target is None:
            canvas.line([(x - 9, y), (x + 9, y)], MIST, 4)
        else:
            canvas.stamp(piece(target, "hostile" if target in ballot.hidden else "alive", 44), (x, y))
        if grid.named:
            canvas.text(
                (x, y + 39), target or "no one", 20, IVORY if target else MIST, align="m", room=grid.pitch - 6
            )


def _draw_key(canvas: Canvas, role: str, y: float) -> None:
    canvas.mask((LEFT + 14, y), 28)
    x = LEFT + 60 + canvas.text((LEFT + 36, y), f"for {role}", SMALL, MIST, room=190)
    canvas.card((x, y - 13, x + 26, y + 13), HIDDEN_VOTER, 7, ROSE)
    x += 62 + canvas.text((x + 36, y), f"by {role}", SMALL, MIST, room=190)
    canvas.line([(x, y), (x + 18, y)], MIST, 4)
    canvas.text((x + 30, y), "no one", SMALL, MIST)


def _describe(ballot: Ballot, role: str) -> str:
    voters = defaultdict(list)
    for voter, target in ballot.votes.items():
        voters[target].append(spoken(voter))
    groups = (
        f"{', '.join(names)} for {spoken(target or 'no one')}" + f" ({role})" * (target in ballot.hidden)
        for target, names in voters.items()
    )
    return f"{spoken(ballot.label, 60)}: {'; '.join(groups)}."


def who_voted(votes: Votes) -> Picture:
    check_room(votes.seats, MOST_SEATS, "seats")
    check_room(votes.ballots, MOST_BALLOTS, "ballots")
    pitch = (RIGHT - LEFT - 12) / max(len(votes.seats), 1)
    columns = {seat: LEFT + 6 + pitch * (index + 0.5) for index, seat in enumerate(votes.seats)}
    grid = _Grid(columns, pitch, named=pitch >= 72)
    staggered = not grid.named and any(width(seat, 20) > pitch - 4 for seat in votes.seats)
    top = TOP + (112 if staggered else 88)
    foot = top + grid.row * max(len(votes.ballots), 1) + 22
    canvas = sheet(foot + 36, votes.title, "Each column holds one seat's votes")
    for index, (seat, x) in enumerate(columns.items()):
        always = bool(votes.ballots) and all(seat in ballot.hidden for ballot in votes.ballots)
        canvas.stamp(piece(seat, "hostile" if always else "alive", 48), (x, TOP + 26))
        room = min(pitch * (1 + staggered) - 4, 2 * (min(x, WIDTH - x) - 12))
        canvas.text((x, TOP + 67 + 24 * staggered * (index % 2)), seat, 20, align="m", room=room)
    for index, ballot in enumerate(votes.ballots):
        _draw_ballot(canvas, grid, ballot, top + grid.row * index)
    empty = "" if votes.ballots else "Nothing came to a vote."
    canvas.text((WIDTH / 2, top + 50), empty, colour=MIST, align="m")
    _draw_key(canvas, votes.hidden_role, foot)
    told = " ".join(_describe(ballot, spoken(votes.hidden_role)) for ballot in votes.ballots)
    return canvas.picture("votes", f"{spoken(votes.title)}. {told or empty}")
