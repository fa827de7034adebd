"""Drives games in a club as members would."""

from itertools import count
from unittest.mock import patch

from bot.arena import records
from games.core import Setup
from storage import servers
from storage.matches import Viewer
from storage.servers import ServerSettings
from tests.chat.club import labels, words
from tests.model_server import legal_moves, random_brain


def preferring(*names):
    """A model that plays the first of these moves that is legal, and otherwise any."""
    at_random = random_brain()

    def brain(body):
        legal = legal_moves(body)
        name = next((name for name in names if name in legal), None)
        return (name, {key: values[0] for key, values in legal[name].items()}) if name else at_random(body)

    return brain


async def configure(club, **chosen):
    await club.arena.db.write(lambda tx: servers.save(tx, str(club.guild.id), ServerSettings(**chosen)))


async def open_lobby(club, game, host, *guests, channel=None, **options):
    channel = channel or club.channel
    await host.slash(channel, f"play {game}", **options)
    night = Night(club, channel, channel.threads[-1])
    for guest in guests:
        await guest.click(night.lobby, label="Join")
    return night


async def start(club, game, host, *guests, deal=lambda match: True, **options):
    """Play with the first seed whose deal fits."""
    night = await open_lobby(club, game, host, *guests, **options)
    setups = (Setup(seed=seed, people=1 + len(guests), size=options.get("size")) for seed in count())
    seed = next(setup.seed for setup in setups if deal(club.arena.games[game].start(setup)))
    with patch("secrets.randbits", return_value=seed):
        await host.click(night.lobby, label="Start")
    night.note_match()
    return night


def person_first(match):
    return match.seats[match.due()[0].seat].person


class Night:
    """One lobby, and the game that it becomes."""

    def __init__(self, club, channel, thread):
        self.club, self.channel, self.thread = club, channel, thread

    def note_match(self):
        self.id = self.club.bot.venue.match_in(self.thread.id)
        assert self.id

    @property
    def lobby(self):
        return next(message for message in self.channel.history() if message.id == self.thread.id)

    @property
    def live(self):
        table = self.club.bot.venue.tables.get(self.id)
        return table and table.live

    @property
    def over(self):
        return self.live is None

    @property
    def posts(self):
        return self.thread.history()

    @property
    def last(self):
        return self.posts[-1]

    def seat(self, member):
        return self.live.seat_of(str(member.id))

    def decision(self, member):
        return None if self.over else self.live.shown.decisions.get(self.seat(member))

    def seen_by(self, member):
        everything = [*self.channel.history(viewer=member), *self.thread.history(viewer=member)]
        return "\n".join(map(words, everything))

    async def result(self):
        return await records.result(self.club.arena, Viewer(operator=True), self.id)

    async def until(self, condition, step=3, most=3000):
        for _ in range(0, most, step):
            if condition():
                return
            await self.club.wait(step)
        raise AssertionError("It never happened.")

    async def prompted(self):
        """Wait until the thread shows the open phase, or the game is over."""
        await self.until(lambda: self.over or self.deadline())

    def deadline(self):
        with self.club.env._bot_scope():  # Only there is the loop's clock virtual.
            return self.club.bot.venue.tables[self.id].deadline()

    async def finish(self):
        await self.until(lambda: self.over, step=60, most=20_000)
        await self.club.wait(10)
        return (await self.result()).record

    async def panel(self, member):
        """Press the newest My role button."""
        post = next(post for post in reversed(self.posts) if "My role" in labels(post))
        return await member.click(post, label="My role")

    async def fill_in(self, member, message, label, text):
        """Open a form, type the text, and pick the first value of each select."""
        opened = await member.click(message, label=label)
        fields = [each["component"] for each in opened.modal["components"]]
        values = {f["custom_id"]: [f["options"][0]["value"]] if "options" in f else text for f in fields}
        return await member.submit_modal(opened, values)

    async def play_spyfall(self, *members, line="A line from {name}."):
        """Each member who has a move makes it, from the thread's newest post."""
        await self.prompted()
        for member in members:
            if decision := self.decision(member):
                move = decision.offers[0].move
                if move.command == "say":
                    await self.fill_in(member, self.last, move.label, line.format(name=self.seat(member)))
                else:
                    await member.click(self.last, label="Abstain")
                return
