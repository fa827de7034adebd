"""Package data: maps, locations, aliases, rules, prompts and fonts."""

from functools import cache
from importlib.resources import files


@cache
def read_bytes(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()


def read_text(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
