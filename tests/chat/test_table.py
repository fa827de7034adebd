import re

import pytest

from bot.chat.outbox import Letter
from tests.chat.club import labels, open_club, private, words
from tests.chat.playing import configure, open_lobby, person_first, preferring, start
from tests.model_server import legal_moves

QUIET = preferring("abstain")


async def test_a_bad_move_gets_a_private_answer_and_changes_nothing(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await start(club, "spyfall", club.ann, club.bob, rounds=2, deal=person_first)
        await night.prompted()
        asker, other = sorted((club.ann, club.bob), key=lambda member: night.decision(member) is None)
        asking, shown, thread = night.last, night.live.shown, night.thread
        answers = {
            "aren't playing in this game": await club.eve.click(asking, label="Ask"),
            "aren't playing in this game.": await club.eve.click(asking, label="My role"),
            "aren't playing in a game": await club.eve.slash(club.channel, "say", text="Hello?"),
            "isn't your turn": await other.click(asking, label="Ask"),
            "whom it is for": await asker.slash(thread, "say", text="Well?"),
            "can't pick yourself": await asker.slash(thread, "say", text="Well?", to=night.seat(asker)),
            "the limit is 300": await asker.slash(thread, "say", text="a" * 301, to=night.seat(other)),
            "No vote is open": await asker.slash(thread, "vote", choice=night.seat(other)),
        }
        for wanted, result in answers.items():
            assert wanted in private(result)
        assert night.live.shown == shown

        suggested = await asker.autocomplete(thread, "say", "to", "")
        assert night.seat(other) in [each["value"] for each in suggested]
        assert await club.eve.autocomplete(thread, "say", "to", "") == []
        await asker.slash(thread, "say", text="Well?", to=night.seat(other))
        await other.slash(thread, "say", text="Fine.")
        await night.prompted()
        assert "can't pick yourself" in private(
            await asker.click(night.last, label=f"Accuse {night.seat(asker)}")
        )
        assert "moment has passed" in private(await asker.click(asking, label="Ask"))
        await night.finish()
        assert "game is over" in private(await asker.click(asking, label="Ask"))


async def test_an_idle_member_plays_defaults_and_the_game_goes_on(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await start(club, "spyfall", club.ann, rounds=6, deal=person_first)
        record = await night.finish()
        assert (record.ending, record.rated) == ("out-of-rounds", True)
        assert sum(seat.tallies.get("timeout", 0) for seat in record.seats) == 2


async def test_a_person_s_clock_starts_only_once_their_prompt_is_posted(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        await club.ann.slash(
            night.thread, "say", text="Hi?", to=night.decision(club.ann).offers[0].choices["target"][0]
        )
        club.env.inject_error("POST", "/webhooks/*/simcord_webhook*", status=503, times=5)
        await night.until(lambda: night.decision(club.ann))
        await night.prompted()
        assert (night.deadline() - club.env.now()).total_seconds() > night.live.shown.phase.seconds - 4
        assert "defaulted" not in [event.kind for event in night.live.events()]


@pytest.mark.parametrize(
    "line", ["<" * 5000, "<think>The place is secret", "@everyone <#1> https://a.b/ " * 40]
)
async def test_a_model_s_line_stays_plain_text_within_discord_s_limit(tmp_path, line):
    def brain(body):
        if "answer" in legal_moves(body):
            return line if "think" in line else ("answer", {"answer": line})
        return QUIET(body)

    async with open_club(tmp_path, brain=brain) as club:
        night = await open_lobby(club, "spyfall", club.ann, watch=True, rounds=4)
        night.note_match()
        assert (await night.finish()).ending == "out-of-rounds"
        said = "\n".join(post.content for post in night.posts)
        assert not re.search(r"@everyone|<#|https://|secret", said)
        assert re.search("answers|silence", said)


async def test_a_wrong_key_is_named_at_the_end_and_never_shown(tmp_path):
    async with open_club(tmp_path) as club:
        club.models.key = "sk-the-right-one"
        night = await start(club, "spyfall", club.ann, rounds=2)
        record = await night.finish()
        assert not record.rated
        assert re.search("House players finished.*key", words(night.last), re.IGNORECASE)
        assert "Bearer" not in night.seen_by(club.ann)


async def test_readers_get_time_after_a_long_line(tmp_path):
    def brain(body):
        name, arguments = QUIET(body)
        return name, arguments | {key: "word " * 60 for key in ("question", "answer") if key in arguments}

    async with open_club(tmp_path, brain=brain) as club:
        night = await open_lobby(club, "spyfall", club.ann, watch=True, rounds=1)
        await club.wait(20)
        question, answer = (post for post in night.posts if post.webhook_id)
        assert 4 < (answer.created_at - question.created_at).total_seconds() <= 6


async def test_a_panel_says_when_it_stops_updating_and_one_press_revives_it(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        await configure(club, type_seconds=600)
        night = await start(club, "spyfall", club.ann, size=4, rounds=40, deal=person_first)
        await night.prompted()
        panel = (await night.panel(club.ann)).response
        await club.wait(500)
        await night.play_spyfall(club.ann)
        await club.wait(350)
        assert "stopped updating" in words(panel)
        assert labels(panel) == ["Refresh"]
        await club.ann.click(panel, label="Refresh")
        assert "stopped updating" not in words(panel)


async def test_a_reminder_goes_only_to_those_who_asked_and_closed_dms_stop_nothing(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        night = await start(club, "spyfall", club.ann, club.bob, rounds=8)
        await club.ann.click(night.posts[0], label="DM me on my turn")
        await night.until(lambda: club.ann.id in club.env.backend.dm_channels)
        assert str(night.thread.id) in club.ann.user.dm_channel.last_message.content
        closed = f"/channels/{club.ann.user.dm_channel.id}/messages"
        club.env.inject_error("POST", closed, status=403, code=50007, times=None)
        assert (await night.finish()).rated
        assert club.bob.id not in club.env.backend.dm_channels
        assert sum(request.path == closed for request in club.env.http_requests) <= 2


async def test_the_thread_reads_the_same_whichever_seat_is_the_spy(tmp_path):
    async def thread_of(role):
        def deal(match):
            return person_first(match) and match.seats[match.due()[0].seat].role == role

        async with open_club(tmp_path / role, brain=QUIET) as club:
            night = await start(club, "spyfall", club.ann, size=4, rounds=1, deal=deal)
            await night.play_spyfall(club.ann)
            await night.until(lambda: "Abstain" in labels(night.last))
            aliases = "|".join(club.arena.games["spyfall"].aliases)
            shown = str([(words(post), labels(post)) for post in night.posts])
            return re.sub(rf"(?i){aliases}|\d+", "_", shown)

    assert await thread_of("spy") == await thread_of("non-spy")


async def test_work_that_follows_an_ending_can_post_under_it(tmp_path):
    async with open_club(tmp_path, models=()) as club:

        async def report(result, thread):
            await club.bot.venue.post(thread, Letter(f"Report on {result.record.id}"))

        club.bot.venue.after_ending.append(report)
        night = await start(club, "spyfall", club.ann, rounds=1)
        await night.finish()
        assert "scripted" in words(night.posts[-2])
        assert night.last.content == f"Report on {night.id}"


async def test_a_blind_game_refuses_the_eliminated_and_names_the_person_who_is_out(tmp_path):
    async with open_club(tmp_path, brain=preferring("pass")) as club:
        members = club.ann, club.bob, club.cat, club.dan
        night = await start(club, "bot-among-us", *members, models_count=1)
        target = night.seat(club.dan)
        await night.until(lambda: night.live.shown.phase.id == "elimination-1")
        await night.prompted()
        for member in members[:3]:
            await member.click(night.last, label=f"Vote {target}")
        await night.until(lambda: night.live.shown.phase.id.endswith("-2"))
        await night.prompted()
        assert f"{target} is out, and was human. Played by **Dan**." in night.seen_by(club.eve)
        assert "You're out" in private(await club.dan.slash(night.thread, "say", text="Boo"))
        assert "You're out" in private(await club.dan.click(night.last, label=f"Vote {night.seat(club.ann)}"))
        assert "You're in" in private(await club.dan.slash(club.channel, "play spyfall"))
