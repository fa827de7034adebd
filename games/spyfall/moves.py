"""What a seat can do in Spyfall."""

from typing import Annotated

from games.core import Move, Pick, Text


class Ask(Move):
    """Put one question to another player. Everyone hears it."""

    name = "ask"
    label = "Ask"
    command = "say"
    target: Annotated[str, Pick("Who to ask")]
    question: Annotated[str, Text("Your question", 300)]


class Answer(Move):
    """Answer the question that you were just asked. Everyone hears it."""

    name = "answer"
    label = "Answer"
    command = "say"
    answer: Annotated[str, Text("Your answer", 300)]


class Accuse(Move):
    """Accuse another player of being the spy."""

    name = "accuse"
    label = "Accuse"
    command = "vote"
    target: Annotated[str, Pick("Who to accuse")]


class Abstain(Move):
    """Accuse nobody this round."""

    name = "abstain"
    label = "Abstain"
    command = "vote"


class Guess(Move):
    """Spy only: name the location. This ends the game, right or wrong."""

    name = "guess"
    label = "Guess the location"
    command = "vote"
    location: Annotated[str, Pick("The location")]
