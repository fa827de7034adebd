"""Scripted Spyfall players. They hint, listen, bluff and accuse from their own seat's view alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from games.core import Choice, Decision, Event, Strength
from games.spyfall.facts import Accusations, Answered, Asked, Briefing, Silence
from games.spyfall.listening import Listener, Question, Reply
from games.spyfall.lore import Topic, Trait
from games.spyfall.moves import Abstain, Accuse, Answer, Ask, Guess
from games.spyfall.notebook import Notebook, chance_of


@dataclass(frozen=True, slots=True)
class Skill:
    attention: float
    """The chance of taking in what another seat says."""
    care: float
    """The chance of choosing a question, target or hint with thought and not at random."""
    accuses_at: float
    guesses_at: float


SKILLS = {
    Strength.EASY: Skill(attention=0.55, care=0.0, accuses_at=0.5, guesses_at=0.5),
    Strength.MEDIUM: Skill(attention=0.8, care=0.5, accuses_at=0.6, guesses_at=0.7),
    Strength.HARD: Skill(attention=1.0, care=1.0, accuses_at=0.6, guesses_at=0.85),
}
_SAFE_BLUFF = 0.6
"""A careful spy stays vague unless its best line is this likely to fit."""
_TOO_TELLING = 0.45
"""A careful non-spy stays vague when a hint would make the spy this sure."""
_SURE_WITHOUT_A_SLIP = 0.85
"""Accusing by elimination takes more, or a person whose words match nothing would be the usual suspect."""
_SURE_IN_COMPANY = 0.35
"""Joining two accusers takes less: they may have caught what this seat missed."""
_SHORTLIST = 6
"""A careful asker picks among this many of the best topics, so that its games differ."""


class House:
    notes: Notebook

    def __init__(self, listener: Listener, skill: Skill, rng: Random) -> None:
        self.listener = listener
        self.lore = listener.lore
        self.skill = skill
        self.rng = rng
        self.said: set[str] = set()
        self.raised: list[Topic | None] = []
        self.question = Question()
        self.round = 0
        self.dodged = False

    def observe(self, event: Event) -> None:
        if card := event.read(Briefing):
            self.notes = Notebook(card, tuple(self.lore.locations))
        elif asked := event.read(Asked):
            self.said.add(event.speech)
            self.question = self.listener.question(event.speech)
            self.raised.append(self.question.topic)
            self._hear(asked.asker, Reply(self.question.clues))
        elif answered := event.read(Answered):
            self.said.add(event.speech)
            self.notes.answers[answered.answerer] += 1
            self._hear(answered.answerer, self.listener.reply(self.question, event.speech))
        elif silence := event.read(Silence):
            self.notes.answers[silence.answerer] += 1
            self._hear(silence.answerer, Reply(evasive=True))
        elif accusations := event.read(Accusations):
            self.notes.votes = accusations.votes
        self.round = getattr(event.fact, "round", self.round)

    def decide(self, decision: Decision) -> Choice:
        offer = decision.offers[0]
        if offer.move is Ask:
            return self._ask(offer.choices["target"])
        location = self.notes.card.location
        if offer.move is Answer:
            return self._answer(location)
        return self._vote() if location else self._vote_as_spy()

    def _hear(self, speaker: str, reply: Reply) -> None:
        if self.rng.random() < self.skill.attention:
            self.notes.note(speaker, reply)

    def _careful(self) -> bool:
        return self.rng.random() < self.skill.care

    def _unsaid(self, lines: Iterable[str]) -> list[str]:
        return [line for line in lines if line not in self.said]

    def _odds(self) -> dict[str, float]:
        """The chance of each location to the spy: its own view, or a non-spy's estimate of it."""
        return self.notes.locations_for(None if self.notes.card.location else self.notes.card.seat)

    def _ask(self, targets: tuple[str, ...]) -> Choice:
        location, careful = self.notes.card.location, self._careful()
        # Everyone favours seats that have said little, so people get their turns and the spy blends in.
        suspects = self.notes.suspects() if location and careful else dict.fromkeys(targets, 1.0)
        target = max(
            self.rng.sample(targets, len(targets)),
            key=lambda name: suspects[name] / (1 + self.notes.answers[name]),
        )
        topics = [topic for topic in self.lore.topics.values() if self._unsaid(topic.questions)]
        topics = [topic for topic in topics if topic not in self.raised] or topics
        if careful:
            odds = self.notes.locations_for(target) if location else self._odds()
            topics = sorted(topics, key=lambda topic: -_worth_asking(topic, location, odds))[:_SHORTLIST]
        question = self.rng.choice(self._unsaid(self.rng.choice(topics).questions))
        if not location:
            thought = f"A safe question, and {target}'s answer should narrow it down."
        elif self.notes.slips[target]:
            thought = f"{target} said something that didn't fit. One more test."
        else:
            thought = f"I want to hear {'more ' if self.notes.answers[target] else ''}from {target}."
        return Choice(Ask(target=target, question=question), thought)

    def _answer(self, location: str | None) -> Choice:
        topic, odds = self.question.topic, self._odds()
        if topic is None:
            return self._answer_off_topic(location or max(odds, key=odds.__getitem__))
        traits = [trait for trait in topic.traits.values() if self._unsaid(trait.lines)]
        if location:
            traits = [trait for trait in traits if location in trait.places]
            # Asked "is it cold?" where it is, talk about the cold.
            traits = [trait for trait in traits if trait.places == self.question.if_yes] or traits
        if not traits:
            return self._say(topic.vague, "There's nothing useful that I can say to that.")
        return self._hint(topic, traits, location, odds) if location else self._bluff(topic, traits, odds)

    def _answer_off_topic(self, place: str) -> Choice:
        if not self.question.things:
            return self._say((), "I can't tell what that question is after, so I won't commit.")
        if place in self.question.things:
            return self._say(self.lore.agreements, f"That fits {place}, so I'll go along with it.")
        return self._say(self.lore.denials, f"That doesn't sound like {place} to me.")

    def _hint(self, topic: Topic, traits: list[Trait], location: str, odds: dict[str, float]) -> Choice:
        if not self._careful():
            return self._say(self.rng.choice(traits).lines, f"That's true of {location}.")
        trait = max(traits, key=lambda trait: chance_of(trait.places, odds))
        fit = chance_of(trait.places, odds)
        trusted = not self.dodged and not self.notes.accusers(self.notes.card.seat)
        if trusted and fit < 0.8 and odds[location] / fit > _TOO_TELLING:
            self.dodged = True
            return self._say(topic.vague, f"A real hint now could hand the spy {location}.")
        return self._say(
            trait.lines, f"True of {location}, and of enough other places to keep the spy guessing."
        )

    def _bluff(self, topic: Topic, traits: list[Trait], odds: dict[str, float]) -> Choice:
        chances = [chance_of(trait.places, odds) for trait in traits]
        if not self._careful():
            [trait] = self.rng.choices(traits, chances)
        elif max(chances) < _SAFE_BLUFF and not self.dodged:
            self.dodged = True
            return self._say(topic.vague, "Any detail could be wrong, so I'll stay vague this once.")
        else:
            trait = traits[chances.index(max(chances))]
        hunch = max((place for place in odds if place in trait.places), key=odds.__getitem__)
        return self._say(trait.lines, f"I'm bluffing. This would do for somewhere like {hunch}.")

    def _say(self, lines: Iterable[str], thought: str) -> Choice:
        choices = self._unsaid(lines) or self._unsaid(self.lore.shrugs) or self.lore.shrugs
        return Choice(Answer(answer=self.rng.choice(choices)), thought)

    def _vote(self) -> Choice:
        suspects = self.notes.suspects()
        suspect = max(suspects, key=suspects.__getitem__)
        chance = suspects[suspect]
        if chance >= (self.skill.accuses_at if self.notes.slips[suspect] else _SURE_WITHOUT_A_SLIP):
            why = "said something that doesn't fit" if self.notes.slips[suspect] else "has proved the least"
            return Choice(Accuse(target=suspect), f"{suspect} {why}. I'm {chance:.0%} sure.")
        if chance >= _SURE_IN_COMPANY and self.notes.accusers(suspect) >= 2:
            return Choice(Accuse(target=suspect), f"Others doubt {suspect} too, so I'll join them.")
        if self.round == self.notes.card.rounds:
            return Choice(Accuse(target=suspect), f"Last chance, and {suspect} is my best bet.")
        if self.notes.slips[suspect]:
            return Choice(Abstain(), f"I wonder about {suspect}, but it isn't enough yet.")
        return Choice(Abstain(), "Nobody has slipped that I noticed.")

    def _vote_as_spy(self) -> Choice:
        odds, card = self._odds(), self.notes.card
        place = max(odds, key=odds.__getitem__)
        guess, sure = Guess(location=place), f"{odds[place]:.0%}"
        if odds[place] >= self.skill.guesses_at:
            return Choice(guess, f"The talk points to {place}. I'm {sure} sure.")
        if 2 * (self.notes.accusers(card.seat) + 1) > len(card.table) and self._careful():
            return Choice(guess, f"They're closing in. {place} is my best shot, at {sure}.")
        if self.round == card.rounds and odds[place] >= 0.5:
            return Choice(guess, f"It's the last round, so I'll risk {place} at {sure}.")
        scapegoat = max((name for name in card.table if name != card.seat), key=self.notes.accusers)
        if self.notes.accusers(scapegoat) > self.notes.accusers(card.seat):
            return Choice(Accuse(target=scapegoat), f"Others doubt {scapegoat}, and that suits me.")
        lead = (
            f"My best guess is {place}, at {sure}." if odds[place] >= 0.15 else "It could be anywhere so far."
        )
        return Choice(Abstain(), f"{lead} I'll keep listening.")


def _worth_asking(topic: Topic, location: str | None, odds: dict[str, float]) -> float:
    """The spy wants an answer that it can't predict. Others want to set a trap that gives little away."""
    chances = {trait.places: chance_of(trait.places, odds) for trait in topic.traits.values()}
    bluff = max(chances, key=chances.__getitem__)
    if location is None:
        return -chances[bluff]
    discretion = max(chance for places, chance in chances.items() if location in places)
    return discretion + (location not in bluff)
