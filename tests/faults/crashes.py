"""SIGKILL at random points, and SIGTERM while everything hangs."""

import asyncio
import re
from contextlib import suppress

from aiohttp import web

from tests.faults import promises
from tests.faults.crowd import Crowd
from tests.faults.promises import Findings, match_of, steps_of
from tests.loopback.clock import until
from tests.loopback.party import Party
from tests.loopback.process import START_SECONDS
from tests.loopback.rig import open_rig
from tests.model_server import hang, random_brain, user_text

STOP_SECONDS = 5
PANEL = "a panel"
_POSTS = ("post", "speak")
_ROUTES = (_POSTS, _POSTS, ("answer",), ("edit", "open_thread", "follow_up"))


class Stamper:
    """A brain that writes each call's number into its thought, so that a stored move names its call."""

    def __init__(self):
        self.prompts, self._brain = [], random_brain()

    def __call__(self, body):
        self.prompts.append(hash((body["model"], user_text(body))))
        answer = self._brain(body)
        if isinstance(answer, str):
            return answer
        return answer[0], answer[1] | {"thought": f"call {len(self.prompts) - 1}"}


async def kill_at_random(folder, plans, kills, *, speed, gap, patience=600, seed=0):
    """Most kills come within `gap` seconds of play. The last games get `patience` real seconds."""
    found, crashes = Findings(), []
    async with open_rig(folder, speed=speed, seed=seed) as rig:
        rig.models.brain = stamper = Stamper()
        rig.models.delay = 1.5 / speed
        await rig.bot.start()
        async with Crowd(rig, plans, lobby_seconds=gap) as crowd:
            await until(lambda: sum(bool(party.thread) for party in crowd.parties) >= len(plans))
            while len(crashes) < kills:
                if rig.bot.running:
                    await _choose_a_moment(rig, gap, found)
                else:
                    await _launch_halfway(rig, found)
                await rig.bot.kill()
                await asyncio.sleep(0.05)  # Its last requests may still be arriving.
                crashes.append(crash := Crash(rig, crowd.playing, len(stamper.prompts)))
                if len(crashes) == kills or rig.rng.random() < 0.9:
                    await rig.bot.start()
                    await crash.check_recovery(found)
            crowd.most = 0
            await crowd.wait(patience)
        found.figures["kills"] = kills
        for crash in crashes:
            crash.check_history(stamper.prompts, found)
        for party in crowd.parties:
            _check_game(rig, party, [crash.at for crash in crashes], found)
        promises.check_rated_once(rig, found)
        promises.check_log(rig, found)
    return found


async def _launch_halfway(rig, found):
    sessions = rig.discord.gateway.identified
    await rig.bot.launch()
    await until(lambda: rig.discord.gateway.identified > sessions, START_SECONDS, 0.002)
    await rig.clock.sleep(rig.rng.uniform(1.5, 4))  # discord.py waits 2 s for more servers.
    found.figures["kills while taking games up"] += 1


async def _choose_a_moment(rig, gap, found):
    """Any time; or else the worst, when Discord has carried out a request that the bot thinks is unsent."""
    # Each restart gives a phase its full time again, so a long phase ends only in a long gap.
    await rig.clock.sleep(rig.rng.uniform(0, gap * rig.rng.choice([1, 1, 1, 8])))
    if rig.rng.random() < 0.5:
        routes, caught = rig.rng.choice(_ROUTES), []

        def catch(route):
            return (caught.append(route) or "done, then hang") if route in routes else None

        rig.discord.fault = catch
        with suppress(TimeoutError):
            await until(lambda: caught, gap / rig.clock.speed, 0.002)
            found.figures["kills with a request carried out but not confirmed"] += 1
        rig.discord.fault = lambda route: None


class Crash:
    """How things stood when the process died."""

    def __init__(self, rig, parties, calls):
        self._rig, self._calls, self.at = rig, calls, rig.clock.now()
        matches = {party: match_of(rig, party) for party in parties}
        self._games = {p: (m, steps_of(rig, m)) for p, m in matches.items() if m and m["status"] == "running"}
        self._lobbies = [party for party, match in matches.items() if match is None]
        self._posts = {party: list(party.thread.messages) for party in self._games}

    async def check_recovery(self, found):
        found.figures["games interrupted"] += len(self._games)
        found.figures["lobbies interrupted"] += len(self._lobbies)
        for party in self._lobbies:
            if party.lobby.control("Join"):
                reply = await _press(party.host, party.lobby, "Join")
                started = match_of(self._rig, party) or "just opening" in reply
                found.require("You're in" in reply or started, f"A lobby's old Join button said: {reply}")
        for party, (match, _) in self._games.items():
            if self._posts[party] and self._posts[party][0].control("My role"):
                reply = await _press(party.host, self._posts[party][0], "My role")
                works = reply == PANEL or match_of(self._rig, party)["status"] == "completed"
                found.figures["old buttons pressed"] += 1
                found.require(works, f"{match['id']}: an old button said: {reply}")

    def check_history(self, prompts, found):
        later = set(prompts[self._calls :])
        for party, (match, steps) in self._games.items():
            kept = steps_of(self._rig, match)[: len(steps)] == steps
            found.require(kept, f"{match['id']} changed its past.")
            calls = [int(step["thought"].split()[1]) for step in steps if step.get("thought")]
            found.figures["committed model decisions at a kill"] += len(calls)
            found.require(
                later.isdisjoint(prompts[n] for n in calls), f"{match['id']} paid twice for a move."
            )
            before, after = self._posts[party], party.thread.messages[len(self._posts[party]) :]
            old, new = _deadlines(before, "content"), _deadlines(reversed(after), "as_posted")
            for phase in old.keys() & new.keys():
                found.figures["deadlines compared"] += 1
                found.require(new[phase] > old[phase], f"{match['id']} did not extend its clock in {phase}.")


async def _press(member, message, label):
    for _ in range(3):  # On a busy machine, an answer can miss its 3 seconds.
        it = message.control(label) and await member.click(message, label)
        if it and (reply := await it.reply()):
            return PANEL if it.replies[-1].embeds else reply
    return "nothing"


def _deadlines(messages, version):
    """For each phase, the deadline in the last of these posts to show one."""
    shown = ((m.controls("move:"), re.search(r"<t:(\d+):R>", getattr(m, version))) for m in messages)
    return {moves[0]["custom_id"].split(":")[2]: int(at[1]) for moves, at in shown if moves and at}


def _check_game(rig, party, kills, found):
    promises.check_ended(rig, party, found)
    if match := match_of(rig, party):
        found.require(match["status"] == "completed", f"{match['id']} did not carry on: {match['reason']}")
        sql = (
            "SELECT member FROM seats JOIN competitors ON competitor = id WHERE match = ? AND member NOT NULL"
        )
        joined = set() if party.options.get("watch") else {str(each.id) for each in party.members}
        seated = {member for (member,) in rig.query(sql, match["number"])}
        found.require(seated == joined, f"{match['id']} did not seat those who joined its lobby.")
        promises.check_moves(rig, party, found)
        # Only the first post after a restart may be a repeat.
        posts = party.thread.messages
        firsts = [next((post for post in posts if post.at > at), None) for at in kills]
        repeats = promises.count_repeats(rig, party, found)
        found.figures["posts repeated"] += len(repeats)
        retried = rig.bot.log().count(f"A post to thread {party.thread.id} failed")
        extra = [post.content for post in repeats if post not in firsts]
        found.require(len(extra) <= retried, f"{match['id']} repeated {extra}.")


async def terminate_while_hanging(folder, games):
    """Live games, in real time, with Discord, its gateway, the models and the archive all silent."""
    found, uploads = Findings(), []

    async def swallow(request):
        uploads.append(request)
        await asyncio.Future()

    store = web.ServerRunner(web.Server(swallow, handler_cancellation=True), shutdown_timeout=0.1)
    await store.setup()
    try:
        await web.TCPSite(store, "127.0.0.1", 0).start()
        async with open_rig(folder, settings=archive_at(f"http://127.0.0.1:{store.addresses[0][1]}")) as rig:
            guild, rig.models.brain = rig.discord.add_guild(games + 1), hang
            await rig.bot.start()
            parties = [Party(each, "spyfall", [rig.member(guild)], watch=True) for each in guild.channels]
            for party in parties:
                await party.open(start=False)
            await until(lambda: all(party.thread.messages for party in parties))
            await parties[0].host.slash(parties[0].thread, "stop")
            await until(lambda: uploads and rig.models.in_flight >= games)
            rig.discord.fault, injected = lambda route: "hang", rig.discord.injected
            click = asyncio.create_task(parties[1].host.slash(parties[1].thread, "join"))
            await until(lambda: injected)
            rig.discord.gateway.freeze()
            status, seconds = await rig.bot.terminate()
            click.cancel()
            found.figures["seconds to stop"] = round(seconds, 1)
            found.figures["live games"] = len(rig.query("SELECT 1 FROM matches WHERE status = 'running'"))
            found.require(found.figures["live games"] == games, "Stopping closed some games.")
            found.require(status == 0, f"It exited with status {status}.")
            promises.check_log(rig, found)
    finally:
        await store.cleanup()
    return found


def archive_at(url):
    keys = {"ARCHIVE_KEY_ID": "test-key-id", "ARCHIVE_SECRET_KEY": "test-secret-key"}
    return keys | {"ARCHIVE_BUCKET": "games", "ARCHIVE_ENDPOINT": url}
