"""What every operation works with."""

import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import assets
from bot.players.agents.language import Language
from bot.players.agents.launcher import Launcher
from bot.providers.client import Providers
from bot.settings import Settings
from games.core import Game, Refusal, Strength
from games.registry import load_games
from storage import competitors
from storage.competitors import Competitor, Kind
from storage.database import Database, Tx
from storage.owners import Owners

DATABASE_FILE, AGENTS_FOLDER = "bluffhouse.db", "agents"
HOUSE = tuple(
    Competitor(
        id=f"house-{strength}",
        kind=Kind.HOUSE,
        name=f"House {strength} (scripted)",
        spec={"strength": strength.value},
    )
    for strength in Strength
)


class NotFound(Refusal):
    """No game, model or tournament has that id, or none that the asker may know of."""


@dataclass(frozen=True)
class Arena:
    settings: Settings
    db: Database
    games: dict[str, Game]
    providers: Providers
    owners: Owners
    launcher: Launcher
    language: Language
    """What submitted agents run in, and the models that they call."""

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        _allow_many_files()
        async with AsyncExitStack() as stack:
            owners = Owners(settings.data_dir / "owners")
            try:
                settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(owners.present())
            except OSError as error:
                raise Refusal(f"Can't use {settings.data_dir} as DATA_DIR: {error.strerror}.") from error
            db = await stack.enter_async_context(Database.open(settings.data_dir / DATABASE_FILE))
            if not await db.read(lambda tx: competitors.find(tx, HOUSE[0].id)):
                await db.write(_enrol_house)
            providers = Providers(settings.providers())
            stack.push_async_callback(providers.close)
            launcher = Launcher(settings.agent_memory_mb, private=(settings.data_dir, Path(".env"), Path()))
            stack.callback(launcher.close)
            language = Language(settings, providers, db)
            yield cls(settings, db, load_games(assets.read_text), providers, owners, launcher, language)

    def game(self, key: str) -> Game:
        if key not in self.games:
            raise Refusal(f"There is no game called {key!r}. Choose from {', '.join(self.games)}.")
        return self.games[key]


def _allow_many_files() -> None:
    """Each model call and each agent's seat holds a socket, and the usual soft limit is about a thousand."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))


def _enrol_house(tx: Tx) -> None:
    for player in HOUSE:
        competitors.save(tx, player)
