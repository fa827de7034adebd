"""What a seat can do in Bot Among Us."""

from typing import Annotated

from games.core import Move, Pick, Text


class SendMessage(Move):
    """Post one short line in the chat."""

    name = "send_message"
    label = "Speak"
    command = "say"
    message: Annotated[str, Text("Your message", 300)]


class Vote(Move):
    """Cast or change your vote: for a mayor in an election, otherwise for who should leave."""

    name = "vote"
    label = "Vote"
    command = "vote"
    target: Annotated[str, Pick("Your vote")]


class Pass(Move):
    """Stay quiet for now."""

    name = "pass"
    label = "Stay quiet"
