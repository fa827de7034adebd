from collections import Counter
from unittest.mock import patch

import pytest

from bot.chat.outbox import GONE, RETRY_SECONDS
from storage import matches
from tests.arena.arenas import unwritable
from tests.chat.club import labels, open_club, private, words
from tests.chat.playing import open_lobby, person_first, preferring, start

QUIET = preferring("abstain")


async def test_a_lobby_carries_on_after_a_restart_with_time_to_spare(tmp_path):
    async with open_club(tmp_path) as club:
        night = await open_lobby(club, "spyfall", club.ann, club.bob)
        before = words(night.lobby)
        await club.restart(downtime=3600)
        assert words(night.lobby) != before
        await club.cat.click(night.lobby, label="Join")
        await club.wait(30)
        night.note_match()
        assert all(night.seat(member) for member in (club.ann, club.bob, club.cat))


async def test_old_buttons_and_open_forms_work_after_a_restart_and_downtime_costs_no_turn(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await start(club, "spyfall", club.ann, rounds=2, deal=person_first)
        await night.prompted()
        asking = night.last
        await club.wait(80)
        form = await club.ann.click(asking, label="Ask")
        await club.restart(downtime=600)
        assert "restarted" in night.last.content
        await club.wait(80)
        assert "You are" in private(await club.ann.click(asking, label="My role"))
        target = night.decision(club.ann).offers[0].choices["target"][0]
        assert "Still there" in private(
            await club.ann.submit_modal(form, {"target:0": [target], "question": "Still there?"})
        )
        while not night.over:
            await night.play_spyfall(club.ann)
        record = await night.finish()
        assert (record.rated, sum(seat.defaults for seat in record.seats)) == (True, 0)


async def test_restarts_lose_no_line_and_repeat_none(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await open_lobby(club, "spyfall", club.ann, watch=True, rounds=6, size=4)
        night.note_match()
        restarts = 0
        while not night.over:
            await club.restart()
            restarts += 1
        assert restarts > 2
        await night.finish()
        await club.restart()
        assert sum(bool(post.webhook_id) for post in night.posts) == 12
        assert Counter(post.embeds[0].title for post in night.posts if post.embeds) == {
            "Spyfall": 1,
            "Spyfall: game over": 1,
        }


async def test_an_ending_that_was_not_posted_is_posted_after_a_restart(tmp_path):
    async with open_club(tmp_path) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        club.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
        await club.mod.slash(night.thread, "stop")
        await club.wait(300)
        assert "Replay" not in labels(night.last)
        club.env.backend.faults.clear()
        await club.restart()
        assert "Replay" in labels(night.last)


async def test_a_game_whose_rules_changed_is_closed_with_a_notice(tmp_path):
    async with open_club(tmp_path) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        older = night.live.record.model_copy(update={"rules_version": 0})
        await club.arena.db.write(lambda tx: matches.save(tx, older))
        await club.restart()
        assert "The rules changed" in words(night.last)


def delete_webhook(club, night):
    club.env.backend.delete_webhook(*club.env.backend.webhooks)


def lose_webhook_for_good(club, night):
    delete_webhook(club, night)
    club.env.inject_error("*", "/channels/*/webhooks", status=403, code=50013, times=None)


def fail_for_a_while(club, night):
    club.env.inject_error("POST", "/webhooks/*", status=502, times=4)


def block_a_line(club, night):
    club.env.inject_error("POST", "/webhooks/*", status=400, code=200000)


def reset_the_token(club, night):
    club.env.inject_error("POST", "/channels/*/messages", status=401, times=2)


@pytest.mark.parametrize(
    "mishap", [delete_webhook, lose_webhook_for_good, fail_for_a_while, block_a_line, reset_the_token]
)
async def test_a_game_recovers_from(tmp_path, mishap):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await open_lobby(club, "spyfall", club.ann, watch=True, rounds=4)
        night.note_match()
        mishap(club, night)
        assert (await night.finish()).rated
        assert sum("Some words" in post.content or "blocked" in post.content for post in night.posts) == 8
        assert len(club.env.backend.webhooks) == (mishap is not lose_webhook_for_good)


def delete_thread(club, night):
    club.env.backend.delete_channel(night.thread.id)


def delete_channel(club, night):
    club.env.backend.delete_channel(night.channel.id)


def lock_thread(club, night):
    club.env.backend.get_channel(night.thread.id).thread_metadata.locked = True


def lose_permission(club, night):
    club.env.inject_error("POST", f"/channels/{night.thread.id}/messages", status=403, code=50013, times=None)


def fail_for_good(club, night):
    club.env.inject_error("POST", "*", status=503, times=len(RETRY_SECONDS) + 1)


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        (delete_thread, GONE),
        (delete_channel, GONE),
        (lock_thread, "may no longer post"),
        (lose_permission, "may no longer post"),
        (fail_for_good, "kept failing"),
    ],
)
async def test_a_game_closes_unrated_with_a_reason_after(tmp_path, mishap, reason):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        mishap(club, night)
        record = await night.finish()
        assert reason in record.reason
        assert not any(seat.counted for seat in record.seats)
        if mishap is not delete_channel:
            assert reason in words(night.lobby)
        assert "You're in" in private(
            await club.ann.slash(club.guild.create_text_channel("b"), "play spyfall")
        )


async def test_seats_get_default_avatars_when_faces_cannot_be_uploaded(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        club.env.inject_error("POST", "/applications/*/emojis", status=400, code=30008, times=None)
        await open_lobby(club, "spyfall", club.ann, watch=True)
        avatars = [
            request.json["avatar_url"] for request in club.env.http_requests if "thread_id" in request.params
        ]
        assert avatars
        assert all("/embed/avatars/" in url for url in avatars)


async def test_closing_the_bot_leaves_its_games_to_be_resumed(tmp_path):
    async with open_club(tmp_path) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        await night.panel(club.ann)
        await open_lobby(club, "among-us", club.bob)
        with patch("discord.ext.commands.AutoShardedBot.close"):  # simcord has no gateway to close.
            await club.bot.close()
        assert "restarting" in private(await club.ann.click(night.last, label="Ask"))
        await club.restart()
        assert night.decision(club.ann)
        assert len(club.bot.venue.doormen) == 1


async def test_a_game_that_the_operator_deleted_ends_with_a_notice(tmp_path):
    async with open_club(tmp_path) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        await club.arena.db.write(lambda tx: tx.execute("DELETE FROM matches").rowcount)
        await club.wait(100)
        assert "The operator has closed this game" in words(night.last)
        assert "deleted" in private(await club.ann.click(night.last, label="Rematch"))


async def test_a_lobby_takes_no_one_and_waits_to_start_while_nothing_can_be_saved(tmp_path):
    async with open_club(tmp_path) as club:
        night = await open_lobby(club, "spyfall", club.ann)
        async with unwritable(club.arena):
            assert "can't save" in private(await club.bob.click(night.lobby, label="Join"))
            await club.wait(200)
            assert "can't save" in words(night.lobby)
        await club.wait(20)
        night.note_match()
        assert (bool(night.seat(club.ann)), night.seat(club.bob)) == (True, None)


async def test_the_chat_s_clock_stands_still_while_its_posts_fail(tmp_path):
    async with open_club(tmp_path) as club:
        night = await start(club, "bot-among-us", club.ann, club.bob)
        await night.until(lambda: club.bot.venue.tables[night.id].is_free_chat() and night.deadline())
        phase = night.live.shown.phase
        club.env.inject_error("POST", "/webhooks/*", status=503, times=None)
        await club.ann.slash(night.thread, "say", text="anyone there")
        await club.wait(phase.seconds + 30)
        assert night.live.shown.phase.id == phase.id


async def test_a_game_stopped_while_nothing_can_be_saved_stays_stopped(tmp_path):
    async with open_club(tmp_path) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        async with unwritable(club.arena):
            await club.mod.slash(night.thread, "stop")
            await club.wait(30)
            assert "is paused" in private(await club.ann.slash(night.thread, "say", text="Hello?"))
        assert "stopped" in (await night.finish()).reason
        assert len(club.errors.buffer) == 1
        club.errors.flush()
