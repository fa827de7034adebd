"""What can happen in Bot Among Us, and the words for it."""

from collections import Counter
from typing import Literal

from games.core import Ballots, Fact

AI = "ai"
HUMAN = "human"
Purpose = Literal["mayor", "elimination"]

_GOALS = {
    (HUMAN, False): "You are on the human side. At least one other seat is an AI posing as a person. "
    "Vote every AI out before they equal your side in number.",
    (AI, False): "You are an AI. Pass as a person, and stay in until the AIs equal the people in number. "
    "There may be other AIs, but you aren't told who they are.",
    (HUMAN, True): "You are the only human here. The rest are AIs that chat like people and are hunting you. "
    "They don't know each other, so write as they do and turn them on one another. "
    "Last to the final two to win.",
    (AI, True): "This is the reverse game. Exactly one other seat is a human posing as one of you, "
    "and the rest are AIs. Vote the human out before only two seats remain. Keep to short, casual chat, "
    "ask things, and look for whoever answers unlike the others. "
    "Tests that no person could pass, such as sums, codes or recitals, are against the rules.",
}


class Briefed(Fact):
    kind = "briefed"
    seat: str
    role: str
    reverse: bool

    @property
    def goal(self) -> str:
        return _GOALS[self.role, self.reverse]

    def narrate(self) -> str:
        return f"You are {self.seat}. {self.goal}"


class Opened(Fact):
    kind = "opened"
    round: int
    purpose: Purpose
    living: tuple[str, ...]

    def narrate(self) -> str:
        task = "elect a mayor, who breaks ties" if self.purpose == "mayor" else "vote someone out"
        return f"Round {self.round}: {task}. At the table: {', '.join(self.living)}."


class Said(Fact):
    """A line of chat. The words are the event's speech."""

    kind = "said"
    seat: str
    round: int

    def narrate(self) -> str:
        return f"{self.seat} says"


class Voted(Fact):
    """A vote, cast or changed."""

    kind = "voted"
    voter: str
    target: str
    purpose: Purpose
    round: int
    tallied: bool = True
    """The live tally shows it, so a thread needs no post for it."""

    def narrate(self) -> str:
        if self.purpose == "mayor":
            return f"{self.voter} votes for {self.target} as mayor."
        return f"{self.voter} votes to eliminate {self.target}."


class Countdown(Fact):
    kind = "countdown"
    seconds: int

    def narrate(self) -> str:
        return f"Everyone has voted. {self.seconds} seconds left to change your mind."


class Elected(Fact):
    kind = "elected"
    seat: str
    by_lot: bool

    def narrate(self) -> str:
        return f"{self.seat} is the mayor{', drawn by lot' if self.by_lot else ''}."


class FinalVotes(Ballots):
    round: int

    def narrate(self) -> str:
        counts = Counter(target for target in self.votes.values() if target).most_common()
        if not counts:
            return "Nobody voted."
        return f"Final votes: {', '.join(f'{target} {count}' for target, count in counts)}."


class Eliminated(Fact):
    kind = "eliminated"
    seat: str
    role: str
    round: int
    by_mayor: bool

    def narrate(self) -> str:
        tie = "The mayor's vote breaks the tie. " if self.by_mayor else ""
        return f"{tie}{self.seat} is out, and was {'an AI' if self.role == AI else 'human'}."


class Spared(Fact):
    kind = "spared"
    rounds_left: int
    """How many more such rounds in a row would close the game."""

    def narrate(self) -> str:
        warning = " One more round like that closes the game." if self.rounds_left == 1 else ""
        return f"Nobody leaves.{warning}"
