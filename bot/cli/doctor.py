"""`bluffhouse doctor`: what works, what doesn't, and the fix."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict, dataclass
from typing import Literal

from rich.text import Text

from bot.arena import archiving, lineup, roster
from bot.arena.arena import DATABASE_FILE, Arena
from bot.chat import checkup
from bot.cli import session
from bot.cli.first_run import NO_TOKEN
from bot.cli.screen import Screen, plain, print_json
from bot.cli.session import JsonFlag
from bot.logs import set_up_logging
from bot.providers.client import Providers
from bot.settings import Settings, load_settings
from games.core import Refusal
from storage.competitors import Availability, Kind

app = session.new_app()
_STYLES = {"ok": "green", "note": "yellow", "fault": "bold red"}


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    state: Literal["ok", "note", "fault"]
    detail: str


@app.command()
def doctor(as_json: JsonFlag = False) -> None:
    """Check the settings, token, permissions, providers, database and archive. It spends nothing."""
    screen, findings = Screen(), []

    async def examine() -> None:
        async for finding in _findings():
            findings.append(finding)
            if not as_json:
                state = Text(f"{finding.state:<6}", _STYLES[finding.state])
                screen.print(state, f"{finding.check:<12}", plain(finding.detail), sep="", soft_wrap=True)

    asyncio.run(examine())
    if as_json:
        print_json([asdict(finding) for finding in findings])
    if faults := dict.fromkeys(finding.check for finding in findings if finding.state == "fault"):
        raise Refusal(f"To fix: {', '.join(faults)}.")


async def _findings() -> AsyncIterator[Finding]:
    try:
        settings = load_settings()
    except Refusal as refusal:
        yield Finding("settings", "fault", str(refusal))
        return
    set_up_logging("WARNING", settings.secrets())
    yield Finding("settings", "ok", f"All valid. Spending is capped at ${settings.daily_cap_usd:g} a day.")
    for name, check in CHECKS.items():
        try:
            async for finding in check(settings):
                yield finding
        except Refusal as refusal:
            yield Finding(name, "fault", str(refusal))


async def _discord(settings: Settings) -> AsyncIterator[Finding]:
    if settings.discord_token is None:
        raise Refusal(NO_TOKEN)
    found = await checkup.inspect(settings.discord_token.get_secret_value())
    yield Finding("token", "ok", f"Signed in as {found.name}.")
    lacking = [server for server in found.servers if server.missing]
    for server in lacking:
        fix = f"Grant that to its role, or invite it again: {found.invite}"
        yield Finding("permissions", "fault", f"In {server.name} it lacks {', '.join(server.missing)}. {fix}")
    if not found.servers:
        yield Finding("permissions", "note", f"It is in no server yet. Invite it: {found.invite}")
    elif not lacking:
        yield Finding("permissions", "ok", f"Complete in every server ({len(found.servers)}).")


async def _providers(settings: Settings) -> AsyncIterator[Finding]:
    providers = Providers(settings.providers())
    if not providers.providers:
        yield Finding("providers", "note", "None, so house players fill the seats. Set a key in .env.")
    try:
        for name in providers.providers:
            try:
                await providers.check(name)
                yield Finding("providers", "ok", f"{name} answers.")
            except Refusal as refusal:
                yield Finding("providers", "fault", str(refusal))
    finally:
        await providers.close()


async def _database(settings: Settings) -> AsyncIterator[Finding]:
    path = settings.data_dir / DATABASE_FILE
    async with Arena.open(settings) as arena:
        try:
            verdict = await arena.db.scan(lambda tx: tx.execute("PRAGMA quick_check(1)").fetchone()[0])
        except sqlite3.DatabaseError as error:
            verdict = error
        if verdict != "ok":
            raise Refusal(f"{path} is damaged ({verdict}). Restore it from a backup.")
        yield Finding("database", "ok", f"{path} is sound.")
        playable = await arena.db.read(lambda tx: lineup.playable(arena, tx))
        for model in await roster.listed(arena):
            if model.kind == Kind.MODEL and model.status == Availability.ACTIVE and model not in playable:
                fix = f"Set it up in .env, or run: bluffhouse models edit {model.id} --disable"
                yield Finding("models", "fault", f"The provider of {model.id} is gone. {fix}")
        if settings.providers() and not any(each.kind == Kind.MODEL for each in playable):
            yield Finding("models", "note", "None can play yet. Find one with: bluffhouse models search")


async def _archive(settings: Settings) -> AsyncIterator[Finding]:
    if not settings.archive_bucket:
        yield Finding("archive", "note", archiving.OFF)
        return
    async with Arena.open(settings) as arena:
        yield Finding("archive", "ok", await archiving.check(arena))


CHECKS: dict[str, Callable[[Settings], AsyncIterator[Finding]]] = {
    "token": _discord,
    "providers": _providers,
    "database": _database,
    "archive": _archive,
}
"""Each under the name that its refusal is reported by."""
