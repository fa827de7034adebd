"""Inputs for every picture, from the smallest to the largest, with ordinary or awkward names."""

import json
from dataclasses import replace
from io import BytesIO
from itertools import accumulate, cycle
from random import Random

from PIL import Image

from assets import read_text
from bot.pictures.ballots import Ballot, Votes
from bot.pictures.ending import EndCard, SeatResult
from bot.pictures.leaderboard import Board, Standing
from bot.pictures.points import Team
from bot.pictures.profile import Figure, Profile, Rating, Record
from games.among_us import AmongUs
from games.core import Setup, Token, visible
from tests.games.selfplay import house_scripts, play_out

ALIASES = json.loads(read_text("aliases.json"))
COLOURS = [
    "Red",
    "Blue",
    "Green",
    "Pink",
    "Orange",
    "Yellow",
    "Purple",
    "Cyan",
    "White",
    "Brown",
    "Black",
    "Lime",
]
PLAIN = ["model-large", "Marguerite", "house-hard", "model-mini", "Tomás", "house-easy"]
AWKWARD = [
    "山田太郎",
    "محمد الأحمد",
    "🦊🔥 fox 👨‍👩‍👧",
    "𝓕𝓪𝓷𝓬𝔂 𝔊𝔬𝔱𝔥",
    "Z̴̧̛̖͈a̷̢͓͒l̶̡̰̈g̵̱̈́o̸͙͐",
    "W" * 300,
    "\u200b\u202e\u3164",
    "two\nlines\x00 **@everyone**",
    "Дмитрий Ελένη",
    "नमस्ते 김민수",
    "provider:maker/a-very-long-model-name-70b-instruct-preview",
    "\ud800\U0010ffff",
]
KINDS = ["model", "person", "scripted"]


def _names(names, count):
    return [names[index % len(names)] for index in range(count)]


def played(seed=1):
    """The game, and a match of it that house players have finished."""
    game = AmongUs(read_text)
    match = game.start(Setup(seed=seed))
    play_out(match, house_scripts(game, match))
    return game, match


def crowd(scene, count=7, place="Communications"):
    states = cycle(["you", "alive", "hostile", "body", "alive", "hostile", "alive"])
    return replace(scene, tokens=tuple(Token(name, place, next(states)) for name in COLOURS[:count]))


def ending(seats, names=PLAIN):
    results = [
        SeatResult(
            ALIASES[index],
            "non-spy" if index else "spy",
            name,
            index % 3 == 0,
            KINDS[index % 3],
            hidden=index == 0,
            points=index * 7 % 12,
            rating=2400 + index * 37,
            change=-index * 9 if index % 3 else 41,
        )
        for index, name in enumerate(_names(names, seats))
    ]
    return EndCard(
        "Spyfall",
        "Arlo was the spy, and named the location: the lighthouse.",
        results,
        "Cost $0.03",
        "Game 7QX2",
    )


def votes(seats, ballots, names=COLOURS):
    rng, table = Random(1), names[:seats]
    rounds = [
        Ballot(
            f"Meeting {index + 1}",
            {
                voter: rng.choice([*(seat for seat in table if seat != voter), None])
                for voter in table[: max(3, seats - index % 4)]
            },
            table[1:3],
        )
        for index in range(ballots)
    ]
    return Votes(table, rounds, "impostor")


def board(rows, names=PLAIN):
    standings = []
    for index, name in enumerate(_names(names, rows)):
        rating, new = 3100 - index * 110, index % 4 == 1
        spread, games = (620, 3) if new else (90 + index * 20, 2400 // (index + 1))
        record = games * 2 // 3, games // 3
        standings.append(
            Standing(
                index + 1, name, KINDS[index % 3], rating, rating - spread, rating + spread, *record, new
            )
        )
    return Board("Spyfall leaderboard", "Overall · season 1 · page 1 of 3", standings)


def career(games, names=PLAIN):
    if not games:
        return Profile(names[0], "person · Among Us")
    rng = Random(2)
    spreads = [800 / (1 + index / 6) ** 0.5 + 30 for index in range(games)]
    values = accumulate((rng.gauss(0.02, 0.16) * spread for spread in spreads[1:]), initial=2610)
    history = [
        Rating(value, value - spread, value + spread) for value, spread in zip(values, spreads, strict=True)
    ]
    wins, losses = games - games * 2 // 5, games * 2 // 5
    roles = [
        Record("impostor", wins // 3, losses // 2, 2480),
        Record("crewmate", wins - wins // 3, losses - losses // 2, 2731),
    ]
    rivals = [Record(name, rng.randint(0, wins), rng.randint(0, losses)) for name in names[1:9][:games]]
    figures = [
        Figure("Vote accuracy", "64%"),
        Figure("False claims", "12"),
        Figure("False claims that went unpunished", "75%"),
    ]
    return Profile(names[0], "model · Among Us", wins, losses, history, roles, rivals, figures, games < 10)


def teams(count, games, names=PLAIN):
    rng = Random(3)
    return [
        Team(name, list(accumulate(rng.randint(0, 3 + index % 4) for _ in range(games))))
        for index, name in enumerate(_names(names, count))
    ]


def panel_scene(game, match):
    """The first map with routes that a seat was shown."""
    seat = next(iter(match.seats))
    seen = visible(match.events, seat)
    scenes = (game.panel(seat, seen[:count]).scene for count in range(5, len(seen)))
    return next(scene for scene in scenes if scene and scene.routes)


def opened(picture):
    return Image.open(BytesIO(picture.data))
