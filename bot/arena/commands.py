"""Turns the typed commands, say and vote, into whichever move they mean in this game at this moment."""

from dataclasses import dataclass

from games.core import Decision, Refusal


@dataclass(frozen=True, slots=True)
class Intent:
    move: str
    arguments: dict[str, object]


def say(decision: Decision, text: str, to: str | None = None) -> Intent:
    """`to` fills the move's closed argument: whom a question is for, or whom a statement suspects."""
    for offer in decision.offers:
        if offer.move.command == "say":
            arguments = offer.move.arguments()
            words = next(argument for argument in arguments if argument.limit)
            pick = next((argument for argument in arguments if not argument.limit), None)
            if pick and pick.required and not to:
                raise Refusal(f"Say whom it is for, too: {', '.join(offer.choices[pick.name])}.")
            return Intent(offer.move.name, {words.name: text} | ({pick.name: to} if pick else {}))
    raise Refusal(f"This isn't the moment to speak. {decision.prompt}")


def addressees(decision: Decision) -> tuple[str, ...]:
    """The values that `say` takes for `to`."""
    spoken = (offer for offer in decision.offers if offer.move.command == "say")
    return next((values for offer in spoken for values in offer.choices.values()), ())


def ballot(decision: Decision) -> dict[str, Intent]:
    """Everything that `vote` can be given now: a target, or the label of a move that has none."""
    options: dict[str, Intent] = {}
    for offer in decision.offers:
        if offer.move.command == "vote":
            for argument, values in offer.choices.items():
                options |= {value: Intent(offer.move.name, {argument: value}) for value in values}
            if not offer.choices:
                options[offer.move.label] = Intent(offer.move.name, {})
    return options


def vote(decision: Decision, choice: str) -> Intent:
    if not (options := ballot(decision)):
        raise Refusal(f"No vote is open. {decision.prompt}")
    wanted = choice.strip().casefold()
    for value, intent in options.items():
        if wanted == value.casefold() or (wanted == intent.move and not intent.arguments):
            return intent
    why = "You can't vote for yourself." if wanted == decision.seat.casefold() else "That isn't a choice now."
    raise Refusal(f"{why} Choose from {', '.join(options)}.")
