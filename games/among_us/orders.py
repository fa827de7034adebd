"""The choice that a seat has during a tick."""

from games.among_us.deal import CROWD
from games.among_us.deck import Deck, Figure
from games.among_us.moves import Button, CarryOn, Go, Kill, Report, Vent, Wait, Watch, Work
from games.core import Decision, Move, Offer
from games.core.wording import listed


def describe(order: Move | None) -> str:
    match order:
        case Work():
            return order.task
        case Go() | Vent() | Watch():
            return f"{order.name} {'' if isinstance(order, Watch) else 'to '}{order.room}"
        case Kill():
            return f"kill {order.target}"
    return order.label.lower() if order else ""


def order_prompt(deck: Deck, figure: Figure) -> str:
    order = f"Your order: {describe(figure.order)}." if figure.order else "What next?"
    return f"Tick {deck.tick}, in {figure.room}. {order}"


def order_decision(deck: Deck, figure: Figure, decision_id: str) -> Decision:
    prompt = order_prompt(deck, figure)
    offers = (*_urgent(deck, figure), *_routine(deck, figure))
    return Decision(decision_id, figure.name, prompt, offers, standing=True, due=deck.must_ask(figure))


def _claims(deck: Deck, figure: Figure) -> dict[str, tuple[str, ...]]:
    # The dead in other rooms stay on the list, which would otherwise announce them.
    unfound = (body.name for body in deck.bodies if body.room != figure.room)
    return {"suspect": tuple(sorted({*deck.living, *unfound} - {figure.name})), "rooms": deck.ship.rooms}


def _risk(figure: Figure, prey: tuple[str, ...], victim: str) -> str:
    witnesses = [seat for seat in prey if seat != victim]
    if not witnesses:
        return "no witness"
    return "unseen in the crowd" if len(figure.company) >= CROWD else f"{listed(witnesses)} would see you"


def _urgent(deck: Deck, figure: Figure) -> list[Offer]:
    offers = []
    if prey := deck.prey(figure):
        offers.append(Offer(Kill, {"target": prey}, {seat: _risk(figure, prey, seat) for seat in prey}))
    if deck.bodies_in(figure.room):
        offers.append(Offer(Report, _claims(deck, figure)))
    if figure.order:
        offers.append(Offer(CarryOn))
    return offers


def _routine(deck: Deck, figure: Figure) -> list[Offer]:
    ship, here = deck.ship, figure.room
    ways = ship.ways[here]
    elsewhere = tuple(ways)[1:]
    offers = []
    if figure.tasks:
        hints = {label: ways[task.room] for label, task in figure.tasks.items()}
        offers.append(Offer(Work, {"task": tuple(figure.tasks)}, hints))
    offers.append(Offer(Go, {"room": elsewhere}, ways))
    if figure.impostor and ship.vents[here]:
        offers.append(Offer(Vent, {"room": ship.vents[here]}))
    if here == ship.cameras:
        offers.append(Offer(Watch, {"room": elsewhere}))
    offers.append(Offer(Wait))
    if deck.may_press(figure):
        offers.append(Offer(Button, _claims(deck, figure)))
    return offers
