import pytest

from bot.arena import commands
from bot.arena.commands import Intent
from games.core import Decision, Offer, Refusal
from games.spyfall.moves import Abstain, Accuse, Ask, Guess

ASKING = Decision("ask", "Bea", "Ask someone.", (Offer(Ask, {"target": ("Gus", "Kit")}),))
ACCUSING = Decision(
    "accuse",
    "Bea",
    "Accuse someone.",
    (Offer(Accuse, {"target": ("Gus", "Kit")}), Offer(Abstain), Offer(Guess, {"location": ("Day Spa",)})),
)


def test_say_makes_the_spoken_move():
    assert commands.say(ASKING, "Cold?", "Gus") == Intent("ask", {"question": "Cold?", "target": "Gus"})


@pytest.mark.parametrize(
    ("typed", "intent"),
    [
        (" gus", Intent("accuse", {"target": "Gus"})),
        ("abstain", Intent("abstain", {})),
        ("day spa", Intent("guess", {"location": "Day Spa"})),
    ],
)
def test_vote_finds_the_move_however_it_is_typed(typed, intent):
    assert commands.vote(ACCUSING, typed) == intent


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: commands.say(ASKING, "Cold?"), "whom it is for, too: Gus, Kit"),
        (lambda: commands.say(ACCUSING, "Hi"), "isn't the moment to speak"),
        (lambda: commands.vote(ASKING, "Gus"), "No vote is open"),
        (lambda: commands.vote(ACCUSING, "Bea"), "can't vote for yourself"),
        (lambda: commands.vote(ACCUSING, "not Gus"), "isn't a choice"),
    ],
)
def test_a_command_that_means_no_move_is_refused(attempt, cause):
    with pytest.raises(Refusal, match=cause):
        attempt()
