"""The set-up that `serve` walks through when it has no token."""

import asyncio
import json
import re
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import typer
from pydantic import SecretStr
from rich.text import Text

from bot.arena import roster
from bot.chat import checkup
from bot.cli import session
from bot.cli.models import PRICE_HEADER, welcome
from bot.cli.screen import Screen, plain
from bot.providers.client import Providers
from bot.providers.provider import BUILT_IN, Provider
from bot.settings import load_settings
from games.core import Refusal

T = TypeVar("T")

ENV_FILE = Path(".env")
NO_TOKEN = (
    "DISCORD_TOKEN is not set. Put it in .env, or run `bluffhouse serve` on a terminal for guided set-up."
)
_TOKEN_STEPS = (
    "Open https://discord.com/developers/applications and press New Application.",
    "On its Bot page, press Reset Token and copy the token. No privileged intent is needed.",
)
_SUGGESTIONS = 10


def walk_through() -> None:
    screen = Screen()
    screen.say("Welcome to Bluffhouse. Set-up takes three steps.", "bold")
    screen.heading("1. The bot's token")
    for step in _TOKEN_STEPS:
        screen.hang(Text("• "), plain(step))
    found = None
    while found is None:
        found = _take_secret(screen, "DISCORD_TOKEN", "Paste the token (it stays hidden)", checkup.inspect)
    screen.say(f"That is {found.name}. The token is saved in {ENV_FILE}, which only you can read.", "green")
    screen.heading("2. Language models (optional)")
    if _take_key(screen):
        _offer_models(screen)
    screen.heading("3. Invite the bot")
    screen.say("Open this link and choose your server. Then type /play in a channel.")
    screen.print(plain(found.invite, "bold cyan"), soft_wrap=True)
    screen.line()
    screen.say("Starting the bot. Ctrl-C stops it.", "dim")


def _ask(question: str, *, hidden: bool = False) -> str:
    return str(typer.prompt(question, default="", show_default=False, hide_input=hidden)).strip()


def _take_secret(screen: Screen, key: str, question: str, check: Callable[[str], Awaitable[T]]) -> T | None:
    """Ask until a secret passes its check, and save it. None if nothing is given."""

    async def checked(secret: str) -> T:
        return await check(secret)

    while secret := _ask(question, hidden=True).removeprefix(f"{key}=").removeprefix("Bot ").strip("'\""):
        try:
            if not re.fullmatch(r"[!-&(-\[\]-~]+", secret):
                raise Refusal("That holds a space or a special character. Paste it again on its own.")
            result = asyncio.run(checked(secret))
        except Refusal as refusal:
            screen.say(str(refusal), "yellow")
        else:
            _remember(key, secret)
            return result
    return None


def _take_key(screen: Screen) -> bool:
    """Whether there is a provider to call, asking for a key if there is none yet."""
    settings = load_settings()
    if any(each.key or each.name not in BUILT_IN for each in settings.providers().values()):
        return True
    screen.say(
        "Scripted house players fill the seats until you add a provider's API key. "
        f"Spending is capped at ${settings.daily_cap_usd:g} a day."
    )
    choices = {str(number): name for number, name in enumerate(BUILT_IN, 1)}
    question = f"Provider: {', '.join(map(' '.join, choices.items()))}, or Enter to skip"
    while (answer := _ask(question).lower()) and answer not in (*choices, *BUILT_IN):
        screen.say(f"Type a number from 1 to {len(choices)}.", "yellow")
    if not answer:
        return False
    name = choices.get(answer, answer)
    setting = Provider(name, "").setting("KEY")

    async def check(key: str) -> bool:
        providers = Providers(settings.model_copy(update={setting.lower(): SecretStr(key)}).providers())
        try:
            await providers.check(name)
        finally:
            await providers.close()
        return True

    return bool(_take_secret(screen, setting, "Paste the key (it stays hidden), or Enter to skip", check))


def _offer_models(screen: Screen) -> None:
    try:
        offered = session.run(lambda arena: roster.suggest(arena, most=_SUGGESTIONS))
    except Refusal as refusal:
        screen.say(str(refusal), "yellow")
        return
    numbered = {str(number): each for number, each in enumerate(offered, 1)}
    if numbered:
        rows = ([number, each.model, roster.price_words(each.price)] for number, each in numbered.items())
        screen.table([">#", "Model", PRICE_HEADER], rows)
    answer = _ask("Models to add (numbers or provider:model, with commas), or Enter to skip")
    for word in answer.replace(",", " ").split():
        model = numbered[word].model if word in numbered else word
        screen.say(f"Trying {model}…", "dim")
        try:
            screen.say(" ".join(welcome(session.run(partial(roster.add, model=model)))), "green")
        except Refusal as refusal:
            screen.say(str(refusal), "yellow")
    screen.say("Add more at any time with: bluffhouse models add", "dim")


def _remember(key: str, secret: str) -> None:
    """Set one line of the settings file, leaving every other as it was, and make the file private."""
    path = ENV_FILE.resolve()
    raw = path.read_bytes() if path.exists() else b""
    encoding = json.detect_encoding(raw)
    text, line = raw.decode(encoding, "surrogateescape"), f"{key}='{secret}'"
    text, replaced = re.subn(rf"(?im)^[ \t]*(export )?{key}[ \t]*=[^\r\n]*", lambda _: line, text)
    if not replaced:
        text += ("\n" if text and not text.endswith("\n") else "") + f"{line}\n"
    try:
        # A temporary file is private from its first byte, and the swap can't leave half a file.
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".env.", delete=False) as draft:
            draft.write(text.encode(encoding, "surrogateescape"))
        Path(draft.name).replace(path)
    except OSError as error:
        raise Refusal(f"Can't write {path}: {error.strerror}. Set {key} in the environment.") from None
