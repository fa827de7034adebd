"""How a submission is imported, and what it finds when it imports the competition's modules."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from . import agent, data, nlp, util

_OUR_PACKAGES = ("assets", "bot", "games", "storage")
_STRAYS = {
    agent: "asyncio",
    data: "",
    nlp: "asyncio math np",
    util: "asyncio functools np os random sys time",
}
"""What the original modules import for themselves, and so pass on to `from util import *`."""
_RUNNERS = (
    *("NLP", "TokenCounterWrapper", "Llama", "LlamaTokenizer", "BERTLocal"),
    *("BERTTokenizer", "DummyLLM", "DummyEmbedding"),
)
"""Parts of the original runner, which teams import for scripts of their own."""


class _OwnFirst:
    """Bluffhouse may be installed beside numpy, where its `assets` would win over a team's bare folder."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in _OUR_PACKAGES:
            return None
        others = [each for each in sys.path if not Path(each, "assets", "agents", "seat_host").is_dir()]
        if (spec := PathFinder.find_spec(name, others)) is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if spec.submodule_search_locations:
            # Or a bare folder would be looked for again, on the whole path.
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec


def import_submission(home: Path) -> None:
    sys.path.insert(0, str(home))
    sys.meta_path.insert(0, _OwnFirst)
    for module, strays in _STRAYS.items():
        _offer(module, strays.split())
    loader = SourceFileLoader("submission", str(home / "submission.py"))
    # As a package, so that `from .prompts import` finds its neighbours as `from prompts import` does.
    if spec := spec_from_loader(loader.name, loader, is_package=True):
        sys.modules[loader.name] = module_from_spec(spec)
        loader.exec_module(sys.modules[loader.name])


def explain(error: BaseException, home: Path) -> str:
    """The error's message, but in a team's terms if a competition's module lacks a name."""
    if isinstance(error, ImportError) and error.name in [module.__name__ for module in _STRAYS]:
        name = str(error.name).rpartition(".")[2]
        shadowed = f"; the competition's {name} is used, not your {name}.py, so give yours another name"
        return f"{str(error).partition(' from ')[0]} from {name!r}{shadowed * (home / f'{name}.py').exists()}"
    return str(error)


def _offer(module: ModuleType, strays: list[str]) -> None:
    def look_up(name: str) -> object:
        if name in strays:
            return import_module("numpy" if name == "np" else name)
        if module is nlp and name in _RUNNERS:
            return type(name, (), {"__init__": _refuse})
        raise AttributeError(f"module {short!r} has no attribute {name!r}")

    short = module.__name__.rpartition(".")[2]
    public = [name for name in vars(module) if not name.startswith("_")]
    vars(module).update(__getattr__=look_up, __all__=[*public, *strays])
    sys.modules[short] = module


def _refuse(made: object, *_: object, **__: object) -> NoReturn:
    raise TypeError(f"{type(made).__name__} is part of the original runner; use the nlp that __init__ gets")
