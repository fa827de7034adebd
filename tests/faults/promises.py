"""What must hold of a rig's games, read from their threads and the database."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

from bot.chat.text import escape

_NOT_POSTED = ("ended",)
_MOVE = re.compile(r"(?:move|form):([^:]+):([^:]+):([^:=]+)")


@dataclass
class Findings:
    figures: Counter = field(default_factory=Counter)
    broken: list = field(default_factory=list)

    def require(self, holds, complaint):
        if not holds:
            self.broken.append(complaint)


def match_of(rig, party):
    sql = "SELECT matches.* FROM matches JOIN threads ON match = id WHERE thread = ?"
    return next(iter(rig.query(sql, party.thread.id)), None) if party.thread else None


def steps_of(rig, match):
    rows = rig.query("SELECT step FROM steps WHERE match = ? ORDER BY position", match["number"])
    return [json.loads(step) for (step,) in rows]


def check_ended(rig, party, found):
    """The game is over in the database, rated or with a reason, and its members can read as much."""
    match = match_of(rig, party)
    if match is None or match["status"] == "running":
        found.broken.append(f"A game of {party.game} never ended: {party.ending}")
        return
    found.figures[f"games of {party.game}"] += 1
    found.figures["games rated" if match["rated"] else f"games {match['status']}, unrated"] += 1
    found.require(match["rated"] or match["reason"], f"{match['id']} is unrated with no reason.")
    found.require("inside Bluffhouse" not in (match["reason"] or ""), f"{match['id']} crashed.")
    if party.ending and not match["rated"]:
        found.require(match["reason"][:20] in party.ending, f"{match['id']} does not show why it is unrated.")


def check_moves(rig, party, found):
    """Each move that a member saw accepted is stored, with its words."""
    match = match_of(rig, party)
    sql = "SELECT member, seats.name FROM seats JOIN competitors ON competitor = id WHERE match = ?"
    seats = dict(map(tuple, rig.query(sql, match["number"])))
    played = [step for step in steps_of(rig, match) if step["kind"] == "played"]
    unclaimed = Counter((step["seat"], step["decision"], step["move"]) for step in played)
    words = json.dumps([step["arguments"] for step in played])
    for member, it in party.moves:
        if it.edits or any(reply.content.startswith("✅") for reply in it.replies):
            move = seats[str(member.id)], *_MOVE.match(it.data["custom_id"]).groups()[1:]
            unclaimed[move] -= 1
            stored = all(mark in words for mark in re.findall(r"zq\d+x", json.dumps(it.data)))
            found.figures["accepted moves"] += 1
            found.require(stored and unclaimed[move] >= 0, f"{match['id']} lost the move {move}.")


def count_repeats(rig, party, found):
    """The thread tells each public event, in order. Gives the posts that repeat another."""
    match, lines = match_of(rig, party), []
    for (row,) in rig.query("SELECT event FROM events WHERE match = ? ORDER BY position", match["number"]):
        event = json.loads(row)
        if (
            event["audience"] is None
            and event["kind"] not in _NOT_POSTED
            and not event["fact"].get("tallied")
        ):
            lines += escape(event["speech"] if event["speaker"] else event["text"]).splitlines()[:1]
    told, last_start, repeats, known = 0, 0, [], tuple(lines)
    for message in party.thread.messages:
        if not (shown := [line for line in message.content.splitlines() if line.startswith(known)]):
            continue
        if _tells(shown, lines[told:]):
            last_start, told = told, told + len(shown)
        elif _tells(shown, lines[last_start:]):
            told = max(told, last_start + len(shown))
            repeats.append(message)
        else:
            found.broken.append(f"{match['id']} posted {shown} in place of {lines[told : told + 1]}.")
            return repeats
    found.figures["public lines"] += told
    if match["status"] == "completed":
        found.require(told == len(lines), f"{match['id']} never posted {lines[told : told + 1]}.")
    cards = [message for message in party.thread.messages if message.embeds]
    titles = [card.embeds[0].get("title") for card in cards]
    return repeats + [card for at, card in enumerate(cards) if titles[at] in titles[:at]]


def check_rated_once(rig, found):
    counted = rig.query(
        "SELECT game, competitor, role, count(DISTINCT match) FROM seats JOIN matches ON match = number "
        "WHERE counted GROUP BY 1, 2, 3"
    )
    ladder = rig.query("SELECT game, competitor, role, games FROM ratings")
    found.require(set(map(tuple, counted)) == set(map(tuple, ladder)), "The ladder miscounts its games.")
    skipped = rig.query(
        "SELECT id FROM matches JOIN seats ON match = number WHERE rated AND mu_after IS NULL"
    )
    found.require(not skipped, "A rated game changed no rating.")


def check_log(rig, found, expected=()):
    expected += ("discord.shard: ",)  # discord.py logs each reconnection as an error.
    found.broken += [error for error in rig.bot.errors() if not any(part in error for part in expected)]
    found.require(not rig.discord.unknown, f"The loopback server lacks {set(rig.discord.unknown)}.")


def _tells(shown, lines):
    return len(shown) <= len(lines) and all(map(str.startswith, shown, lines))
