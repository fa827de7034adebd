"""Calls that fail at random, and things that are taken away in the middle of a game."""

import asyncio
import re
import resource
from contextlib import contextmanager
from random import Random

from tests.faults import promises
from tests.faults.crashes import archive_at
from tests.faults.crowd import Crowd
from tests.faults.promises import Findings, match_of, steps_of
from tests.loopback.clock import until
from tests.loopback.faults import at_random, once
from tests.loopback.party import Party
from tests.loopback.rig import open_rig
from tests.model_server import Stream, error, hang
from tests.s3_server import refusing

MODEL_FAULTS = (
    error(429, retry_after=2),
    error(500),
    error(503),
    Stream([b'{"choices": ['], broken=True),
    {"error": {"code": 502, "message": "The provider returned an error."}},
    Stream([b"<html>Bad gateway</html>"]),
)
TURN_SECONDS = 90
PATIENCE = 300
"""Real seconds for anything that should take a few."""


async def fail_at_random(
    folder, plans, games, *, speed, share=0.2, hanging_models=True, patience=900, seed=0
):
    found, rng = Findings(), Random(seed)
    faults = MODEL_FAULTS + (hang,) * hanging_models
    async with open_rig(folder, speed=speed, seed=seed) as rig:
        sound = rig.models.brain

        def brain(body):
            fails = rng.random() < share
            found.figures["model calls failed"] += fails
            answer = rng.choice(faults) if fails else sound
            return answer(body) if callable(answer) else answer

        rig.models.brain, rig.discord.fault = brain, at_random(share, rng)
        await rig.bot.start()
        async with Crowd(rig, plans, games) as crowd:
            await crowd.wait(patience)
        for party in crowd.parties:
            promises.check_ended(rig, party, found)
            found.require(party.ending, f"A game of {party.game} has no ending in Discord.")
            if match_of(rig, party):
                promises.check_moves(rig, party, found)
                found.figures["posts repeated"] += len(promises.count_repeats(rig, party, found))
        found.figures["model calls"] = rig.models.calls
        found.figures["Discord calls"] = rig.discord.calls.total()
        found.figures["Discord calls failed"] = rig.discord.injected.total()
        promises.check_rated_once(rig, found)
        promises.check_log(rig, found)
    return found


def _leave_silently(rig, party):
    party.members.pop()  # Without a privileged intent, Discord tells the bot nothing.


LOSSES = {
    "a deleted thread": (lambda rig, party: rig.discord.delete_channel(party.thread), "was deleted"),
    "a deleted channel": (lambda rig, party: rig.discord.delete_channel(party.channel), "was deleted"),
    "a kicked bot": (
        lambda rig, party: rig.discord.remove_guild(party.channel.guild),
        "was removed|may no longer",
    ),
    "no View Channel": (lambda rig, party: rig.discord.deny(party.channel, "view_channel"), "may no longer"),
    "no Send Messages in Threads": (
        lambda rig, party: rig.discord.deny(party.channel, "send_messages_in_threads"),
        "may no longer",
    ),
    "a deleted webhook": (lambda rig, party: rig.discord.delete_webhooks(party.channel), None),
    "no webhook, and no Manage Webhooks": (
        lambda rig, party: (
            rig.discord.deny(party.channel, "manage_webhooks"),
            rig.discord.delete_webhooks(party.channel),
        ),
        None,
    ),
    "no Attach Files": (lambda rig, party: rig.discord.deny(party.channel, "attach_files"), None),
    "a member who leaves the server": (_leave_silently, None),
}
"""What is done to a game, and the reason with which it may close. With none, it must be played out."""


async def take_things_away(folder, plans, *, speed, losses=LOSSES, fill_disk=None):
    """The archive is down throughout. `fill_disk` takes the rig, and keeps its disk full for a block."""
    found = Findings()
    with refusing() as url:
        async with open_rig(folder, speed=speed, settings=archive_at(url)) as rig:
            rig.discord.fault = once(me="503", gateway="503")
            await rig.bot.start()
            await _lose_an_answer(rig, found)
            survivors = await asyncio.gather(*(_begin(rig, *plan) for plan in plans))
            await _interrupt_the_gateway(rig)
            await _cut_the_gateway(rig, survivors, found)
            while not await _fill_the_disk(rig, survivors, found, fill_disk or _no_file_grows):
                survivors.append(await _begin(rig, *plans[0]))
            await asyncio.gather(
                *(_survive(rig, party, found) for party in survivors),
                *(_suffer(rig, plan, loss, found) for plan in plans for loss in losses),
            )
            await until(lambda: "Trying the archive again" in rig.bot.log(), PATIENCE)
            promises.check_rated_once(rig, found)
            promises.check_log(rig, found, ("can't save anything",))
    return found


async def _begin(rig, game, people, options):
    guild = rig.discord.add_guild()
    await rig.configure(guild, lobby_seconds=1800, type_seconds=TURN_SECONDS, tap_seconds=TURN_SECONDS)
    party = Party(guild.channels[0], game, [rig.member(guild) for _ in range(people)], **options)
    await party.open()
    await until(lambda: len(party.thread.messages) > 1, PATIENCE)
    return party


async def _suffer(rig, plan, loss, found):
    party, (inflict, reason) = await _begin(rig, *plan), LOSSES[loss]
    if "webhook" in loss:
        playing = asyncio.create_task(party.play())
        await until(lambda: party.over or any(post.persona for post in party.thread.messages), PATIENCE)
        inflict(rig, party)
    else:
        inflict(rig, party)
        playing = asyncio.create_task(party.play())
    await until(lambda: match_of(rig, party)["status"] != "running", PATIENCE, 0.2)
    match = match_of(rig, party)
    if match["status"] != "completed":
        found.require(reason and re.search(reason, match["reason"]), f"After {loss}: {match['reason']}")
    if reason is None or loss in ("a deleted thread", "no Send Messages in Threads"):
        await until(lambda: party.ending, PATIENCE)
    playing.cancel()
    promises.check_ended(rig, party, found)
    found.figures[f"after {loss}: {'played out' if match['status'] == 'completed' else 'closed'}"] += 1
    if reason is None:
        promises.count_repeats(rig, party, found)


async def _survive(rig, party, found):
    await asyncio.wait_for(party.play(), PATIENCE)
    match = match_of(rig, party)
    found.require(match["status"] == "completed", f"{match['id']} did not carry on: {match['reason']}")
    found.figures["after a gateway resume, a new session and a full disk: rated"] += match["rated"]
    promises.check_ended(rig, party, found)
    promises.check_moves(rig, party, found)
    promises.count_repeats(rig, party, found)


async def _lose_an_answer(rig, found):
    """Discord takes the first answer, and the bot never hears that it did."""
    guild = rig.discord.add_guild()
    rig.discord.fault = once(answer="done, then reset")
    while not (it := await rig.member(guild).slash(guild.channels[0], "join")).answer:
        pass
    found.require("No lobby" in await it.reply(), "A command was dropped when its first answer seemed lost.")


async def _interrupt_the_gateway(rig):
    gateway = rig.discord.gateway
    async with asyncio.timeout(PATIENCE):
        while not gateway.resumed:  # On a busy machine, a resume can time out into a new session.
            await gateway.drop(resumable=True)
            await until(lambda: gateway.connected, None)


async def _cut_the_gateway(rig, parties, found):
    """For longer than any turn, which must cost nobody theirs."""
    gateway = rig.discord.gateway
    gateway.stalled = True
    await gateway.drop(resumable=False)
    await until(lambda: gateway.waiting, PATIENCE)
    await rig.clock.sleep(10)
    expired = _expiries(rig, parties)
    await rig.clock.sleep(TURN_SECONDS)
    found.require(_expiries(rig, parties) == expired, "Clocks ran while no click could arrive.")
    gateway.stalled = False
    await until(lambda: gateway.connected, PATIENCE)


def _expiries(rig, parties):
    return [sum(step["kind"] == "expired" for step in steps_of(rig, match_of(rig, each))) for each in parties]


@contextmanager
def _no_file_grows(rig):
    """The process's every write to a file fails, as on a full disk, its log included."""
    before = resource.prlimit(rig.bot.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    try:
        yield
    finally:
        resource.prlimit(rig.bot.pid, resource.RLIMIT_FSIZE, before)


async def _fill_the_disk(rig, parties, found, fill):
    """Says whether any game was still on to meet it."""

    def paused(party):
        return party.over or any("is paused" in post.content for post in party.thread.messages)

    guild = rig.discord.add_guild()
    with fill(rig):
        async with asyncio.timeout(PATIENCE):
            while waiting := [party for party in parties if not paused(party)]:
                await asyncio.gather(*(party.act(each) for party in waiting for each in party.members))
                await rig.clock.sleep(2)
            while not (
                reply := await (await rig.member(guild).slash(guild.channels[0], "play spyfall")).reply()
            ):
                pass
        found.require("disk is full" in reply, f"With the disk full, /play said: {reply}")
        await rig.clock.sleep(30)
        return not all(party.over for party in parties)
