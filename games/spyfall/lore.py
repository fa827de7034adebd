"""What house players know of the locations, and the lines that they can say."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator

from games.core import ReadAsset

_WORD = re.compile(r"[^\W_]+")
_APOSTROPHES = str.maketrans("", "", "'’")
_LONGEST_PHRASE = 4


def words_of(text: str) -> list[str]:
    """The words of a text, lower-case and with no apostrophes, which people often leave out."""
    return _WORD.findall(text.casefold().translate(_APOSTROPHES))


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Enough of a word that "smelled" meets "smells", but "plan" never meets "plane"."""
    word = re.sub(r"(?<=\w{3})ies$", "y", word)
    word = re.sub(r"(?<=\w{2}[^s])s$", "", word)
    return re.sub(r"(?<=\w{5})e$|(?<=\w{4})(ing|ed)$", "", word)


def phrases_in(words: list[str]) -> Iterator[tuple[int, str]]:
    """Every run of words that could be a keyword, with where it starts."""
    stems = [stem(word) for word in words]
    for start in range(len(stems)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(stems)) + 1):
            yield start, " ".join(stems[start:end])


def keyword(phrase: str) -> str:
    return " ".join(map(stem, words_of(phrase)))


Keywords = Annotated[frozenset[str], BeforeValidator(lambda text: frozenset(map(keyword, text.split())))]


class Location(BaseModel, frozen=True):
    key: str
    words: Keywords


class Trait(BaseModel, frozen=True):
    """Something true of several locations, such as being loud."""

    places: frozenset[str]
    words: Keywords
    lines: tuple[str, ...]


class Topic(BaseModel, frozen=True):
    cues: Keywords
    questions: tuple[str, ...] = ()
    vague: tuple[str, ...]
    traits: dict[str, Trait] = {}


class Lore(BaseModel, frozen=True):
    locations: dict[str, Location]
    topics: dict[str, Topic]
    shrugs: tuple[str, ...]
    agreements: tuple[str, ...]
    denials: tuple[str, ...]
    dodges: Keywords

    @classmethod
    def load(cls, read: ReadAsset) -> Self:
        locations = tomllib.loads(read("spyfall/locations.toml"))
        talk = tomllib.loads(read("spyfall/talk.toml"))
        names = {location["key"]: name for name, location in locations.items()}
        for topic in talk["topics"].values():
            for trait in topic.get("traits", {}).values():
                trait["places"] = [names[key] for key in trait["places"].split()]
        return cls(locations=locations, **talk)
