import asyncio
import re

from bot.arena import analysis
from bot.chat.outbox import Letter
from bot.chat.text import escape, length
from bot.forensics.report import Evidence, Label, Report, SeatReport
from storage import reports
from storage.reports import ReportKey
from tests.arena.stored import HOSTILE, model, person, said, store
from tests.arena.test_analysis import finds_everyone_polite
from tests.chat.browsing import Reader, is_inert
from tests.chat.club import labels, open_club, private, words
from tests.chat.playing import start
from tests.model_server import legal_moves, user_text

BOT_LINE, OWN_LINE = "Thank you all, that is a very fair point.", "pls no im real"


class Brain:
    """Plays courteously, and as a judge finds everyone so, unless it is `broken`."""

    broken, judged = False, 0

    def __call__(self, body):
        if "Call report" in user_text(body):
            self.judged += 1
            return ("report", {"findings": "?"}) if self.broken else finds_everyone_polite(body)
        legal = legal_moves(body)
        if "send_message" in legal:
            return "send_message", {"message": BOT_LINE}
        return "vote", {"target": legal["vote"]["target"][0]}


async def play_and_lose(club):
    """Three members vote out one of the two AIs and then one of their own, until the other AI has won."""
    members = club.ann, club.bob, club.cat
    night = await start(club, "bot-among-us", *members, size=5)
    ais = [seat.name for seat in night.live.record.seats if seat.role == "ai"]
    await night.prompted()
    await club.ann.slash(night.thread, "say", text=OWN_LINE)
    await night.until(lambda: {post.author.name for post in night.posts} >= {*ais})
    for phase, target in (("mayor", club.ann), ("elimination-1", None), ("-2", club.cat), ("-3", club.bob)):
        await night.until(lambda phase=phase: phase in night.live.shown.phase.id and night.deadline())
        for member in members:
            await member.slash(night.thread, "vote", choice=night.seat(target) if target else ais[0])
    assert (await night.finish()).winner == "ai"
    return night, ais


async def test_every_ai_seat_is_reported_in_the_thread_and_a_person_only_to_themself(tmp_path):
    brain = Brain()
    async with open_club(tmp_path, brain=brain, forensic_judge="alpha") as club:
        night, ais = await play_and_lose(club)
        assert "game over" in words(night.posts[-2])
        posted = words(night.last)
        assert sorted(re.findall(r"### (\w+) · (?:Alpha|Beta)\n", posted)) == sorted(ais)
        assert f"Is too courteous for the room**\n> *Round 1* “{BOT_LINE}”" in posted
        assert not re.search(rf"Ann|Bob|Cat|{OWN_LINE}", posted + str(night.last.components))

        assert OWN_LINE in private(await club.ann.click(night.last, label="My own report"))
        assert OWN_LINE not in private(await club.bob.click(night.last, label="My own report"))
        assert "didn't play" in private(await club.eve.click(night.last, label="My own report"))
        assert words(night.last) == posted

        await club.restart()
        replay = await Reader.open(club, club.eve, "replay")
        report = Reader(club, club.eve, await replay.click("Forensic report"))
        assert (report.text, "Result" in replay.text) == (posted, True)
        await report.choose("Every tell of…", ais[0])
        assert f"Forensic report · {ais[0]}" in report.text
        profile = await Reader.open(club, club.eve, "profile", model="beta")
        assert "Is too courteous for the room: 1 of 1" in profile.text
        assert "Usual tells" not in (await Reader.open(club, club.ann, "profile")).text
        assert brain.judged == sum("Forensic report" in words(post) for post in night.posts) == 1


async def test_a_failed_analysis_says_so_and_is_mended_in_place(tmp_path):
    brain = Brain()
    brain.broken = True
    async with open_club(tmp_path, brain=brain, forensic_judge="alpha") as club:
        night, _ = await play_and_lose(club)
        assert "The analysis by local:alpha failed" in words(night.last)
        assert "failed" in private(await club.eve.click(night.last, label="Try again"))
        offline = await club.eve.click(night.last, label="Read it without a judge")
        assert "Measured against this table" in private(offline)
        replay = await Reader.open(club, club.ann, "replay")
        report = Reader(club, club.ann, await replay.click("Forensic report"))
        assert "failed" in report.text

        brain.broken, posts = False, len(night.posts)
        await club.eve.click(night.last, label="Try again")
        await report.click("Try again")
        assert BOT_LINE in words(night.last)
        assert (report.text, len(night.posts)) == (words(night.last), posts)


async def test_a_slow_report_holds_nothing_up_and_a_restart_posts_it_once(tmp_path, monkeypatch):
    async with open_club(tmp_path, brain=Brain()) as club:
        with monkeypatch.context() as slowed:
            slowed.setattr(analysis, "for_server", lambda *_: asyncio.Event().wait())
            night, _ = await play_and_lose(club)
        assert "game over" in words(night.last)
        assert "You're in" in private(await club.ann.slash(club.channel, "play spyfall"))
        await club.ann.slash(club.channel, "leave")
        for _ in range(2):
            await club.restart()
            await club.wait(10)
        assert sum("Forensic report" in words(post) for post in night.posts) == 1


async def test_a_report_posted_again_after_a_crash_has_the_key_by_which_discord_drops_it(
    tmp_path, monkeypatch
):
    keys, fields = [], Letter.fields

    def noting(letter):
        if letter.embed and letter.embed.title == "Forensic report":
            keys.append(letter.key)
        return fields(letter)

    monkeypatch.setattr(Letter, "fields", noting)
    monkeypatch.setattr("storage.threads.note_reported", lambda *_: None)
    async with open_club(tmp_path, brain=Brain()) as club:
        await play_and_lose(club)
        await club.restart()
        await club.wait(10)
    first, second = keys
    assert first == second
    assert len(first) <= 25  # Discord's limit on a nonce.


async def test_a_server_pays_no_judge_for_a_stopped_game_or_for_games_from_elsewhere(tmp_path):
    brain = Brain()
    async with open_club(tmp_path, brain=brain, forensic_judge="alpha") as club:
        night = await start(club, "bot-among-us", club.ann, club.bob)
        await club.mod.slash(night.thread, "stop")
        await night.finish()
        assert "closed early" in words(night.last)
        await store(
            club.arena, "open", game="bot-among-us", events=[said("Red", "Hello.", seat="Red", round=1)]
        )
        replay = await Reader.open(club, club.ann, "replay", game="open")
        report = await replay.click("Forensic report")
        assert "Measured against this table" in private(report)
        assert ("My own report" in labels(report.response), brain.judged) == (False, 0)
        await store(club.arena, "spy", person("Ann", club.guild.id))
        assert "Forensic report" not in labels(
            (await Reader.open(club, club.ann, "replay", game="spy")).message
        )


async def test_the_fullest_report_fits_discord_with_every_quote_whole_and_inert(tmp_path):
    names = [f"Seat{number}" for number in range(10)]
    quotes = {(label, n): f"{label}{n} {HOSTILE}".ljust(300, "*") for label in Label for n in range(3)}
    evidence = [
        Evidence(label=label, headline=label.headline, round=n, quote=quote, detail="d" * 120)
        for (label, n), quote in quotes.items()
    ]
    seats = [
        SeatReport(name=n, score=1, severity="high", verdict="v" * 110, evidence=evidence) for n in names
    ]
    async with open_club(tmp_path) as club:
        hider, *seekers = (model(name, HOSTILE) for name in names)
        record = await store(club.arena, "full", hider, seekers, game="bot-among-us", names=names)

        def keep(tx):
            reports.claim(tx, key := ReportKey(record.number, "judge/1/x"), "owner", "account")
            reports.save(tx, key, Report(labeller="judge/1/x", seats=seats).model_dump_json())

        await club.arena.db.write(keep)
        replay = await Reader.open(club, club.ann, "replay")
        report = Reader(club, club.ann, await replay.click("Forensic report"))
        assert re.findall(r"### (Seat\d)", report.text) == names
        assert length(report.message.embeds[0].description) < 4096
        await report.choose("Every tell of…", "Seat9")
        whole = "\n".join(await report.leaf_through())
        assert all(f"“{escape(quote)}”" in whole for quote in quotes.values())
        assert is_inert(whole)
