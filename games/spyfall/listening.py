"""Makes sense of table talk: what a question is about, and which locations an answer fits."""

import re
from dataclasses import dataclass

from games.spyfall.lore import Lore, Topic, keyword, phrases_in, words_of

# How often a clue of each kind is wrong about the location although its speaker knows it.
_STOCK_DOUBT = 0.06
_THING_DOUBT = 0.12
_TRAIT_DOUBT = 0.3
_QUESTION_DOUBT = 0.4

_NEGATIONS = frozenset(
    words_of("no not never nothing without hardly isn't aren't don't doesn't can't wouldn't")
)
_YES = frozenset(words_of("yes yeah yep yup sure definitely absolutely very totally always"))
_NO = frozenset(words_of("no nope nah never not"))
_OPEN = frozenset(words_of("what what's how how's who why where when which or"))
_NEGATION_REACH = 3


@dataclass(frozen=True, slots=True)
class Clue:
    """Something said that suits these locations and no others, give or take the doubt."""

    places: frozenset[str]
    doubt: float


@dataclass(frozen=True, slots=True)
class Question:
    topic: Topic | None = None
    things: frozenset[str] = frozenset()
    """The locations that have the things that it mentions."""
    if_yes: frozenset[str] = frozenset()
    """For a yes-or-no question, the locations where the answer is yes."""

    @property
    def clues(self) -> tuple[Clue, ...]:
        return (Clue(self.things, _QUESTION_DOUBT),) if self.things else ()


@dataclass(frozen=True, slots=True)
class Reply:
    clues: tuple[Clue, ...] = ()
    evasive: bool = False


class Listener:
    def __init__(self, lore: Lore) -> None:
        self.lore = lore
        self._everywhere = frozenset(lore.locations)
        self._names = {keyword(name) for name in lore.locations}
        self._things: dict[str, frozenset[str]] = {}
        for name, location in lore.locations.items():
            for word in (keyword(name), *location.words):
                self._things[word] = self._things.get(word, frozenset()) | {name}
        self._questions: dict[str, Question] = {}
        self._replies = dict.fromkeys(lore.shrugs, Reply())
        for topic in lore.topics.values():
            self._questions |= dict.fromkeys(topic.questions, Question(topic))
            self._replies |= dict.fromkeys(topic.vague, Reply(evasive=bool(topic.traits)))
            for trait in topic.traits.values():
                self._replies |= dict.fromkeys(trait.lines, Reply((Clue(trait.places, _STOCK_DOUBT),)))

    def question(self, text: str) -> Question:
        if known := self._questions.get(text):
            return known
        # Models like to remark on the last answer before they get to their question.
        words = words_of(" ".join(re.findall(r"[^.!?]*\?", text)) or text)
        phrases = dict.fromkeys(phrase for _, phrase in phrases_in(words))
        topic = max(self.lore.topics.values(), key=lambda topic: _relevance(topic, phrases))
        if not _relevance(topic, phrases):
            things = self._places_with(phrases)
            if self._names & phrases.keys():
                return Question(self.lore.topics["whereabouts"], things)
            return Question(None, things, things)
        claimed = [trait.places for trait in topic.traits.values() if trait.words & phrases.keys()]
        closed = len(claimed) == 1 and not (_OPEN | _NEGATIONS).intersection(words)
        # A word that sets the topic, as "money" does, says nothing of what the asker knows.
        things = self._places_with({phrase: None for phrase in phrases if phrase not in topic.cues})
        return Question(topic, things, claimed[0] if closed else frozenset())

    def reply(self, question: Question, text: str) -> Reply:
        if known := self._replies.get(text):
            return known
        if text in self.lore.agreements or text in self.lore.denials:
            return Reply(self._yes_or_no(question, text in self.lore.agreements))
        clues: list[Clue] = []
        # A negation reaches no further than its clause: "no, it's freezing" says that it is.
        for clause in re.split(r"[,.;:!?—]|\bbut\b", text):
            clues += self._claims(question.topic, words_of(clause))
        words = words_of(text)
        if not clues and any(phrase in self.lore.dodges for _, phrase in phrases_in(words)):
            return Reply(evasive=True)
        if not clues and words and words[0] in _YES | _NO:
            return Reply(self._yes_or_no(question, words[0] in _YES))
        return Reply(tuple(dict.fromkeys(clues)))

    def _claims(self, topic: Topic | None, words: list[str]) -> list[Clue]:
        clues = []
        for start, phrase in phrases_in(words):
            if _NEGATIONS.intersection(words[max(0, start - _NEGATION_REACH) : start]):
                continue
            traits = [trait for trait in topic.traits.values() if phrase in trait.words] if topic else []
            things = self._things.get(phrase, frozenset())
            if traits:
                clues.append(Clue(things.union(*(trait.places for trait in traits)), _TRAIT_DOUBT))
            elif things and not (topic and phrase in topic.cues):
                clues.append(Clue(things, _THING_DOUBT))
        return clues

    def _yes_or_no(self, question: Question, yes: bool) -> tuple[Clue, ...]:
        if not question.if_yes:
            return ()
        return (Clue(question.if_yes if yes else self._everywhere - question.if_yes, _TRAIT_DOUBT),)

    def _places_with(self, phrases: dict[str, None]) -> frozenset[str]:
        return frozenset().union(*(self._things.get(phrase, ()) for phrase in phrases))


def _relevance(topic: Topic, phrases: dict[str, None]) -> float:
    """Longer cues count for more, and a word from an answer, as in "is it loud?", for less than any cue."""
    cues = sum(2 + phrase.count(" ") for phrase in phrases if phrase in topic.cues)
    return cues + any(trait.words & phrases.keys() for trait in topic.traits.values())
