import re
from unittest.mock import patch

from bot.arena import upkeep
from tests.chat.browsing import Reader
from tests.chat.club import labels, open_club, private, words
from tests.chat.playing import open_lobby, preferring, start

PEEK = "Peek (ends your calls)"


def thoughtful(*names):
    plain = preferring(*names)

    def brain(body):
        name, arguments = plain(body)
        return name, {**arguments, "thought": "A **private** hunch"}

    return brain


async def watch(club, game="spyfall", **options):
    with patch("secrets.randbits", return_value=3):
        night = await open_lobby(club, game, club.ann, watch=True, **options)
    night.note_match()
    return night


def sides(night):
    """The seats that spectators look for, and the rest."""
    role, seats = night.club.bot.venue.tables[night.id].gallery.quarry.role, night.live.record.seats
    return [s.name for s in seats if s.role == role], [s.name for s in seats if s.role != role]


def ending(night):
    return next(post for post in night.posts if "Rematch" in labels(post))


async def vote(night, member, choice):
    return private(await member.slash(night.thread, "vote", choice=choice))


async def scores(night, *members):
    told = [private(await member.click(ending(night), label="My score")) for member in members]
    return [int(found[1]) if (found := re.search(r"score: \*\*(.\d+)", text)) else None for text in told]


async def board(club, **options):
    shown = await club.eve.slash(club.channel, "leaderboard", game="spyfall", role="detectives", **options)
    return re.findall(r"\*\*\d+\. (.+?)\*\* · \*\*(-?\d+)", private(shown))


async def test_calls_outlive_a_restart_score_by_how_early_they_were_and_reach_the_board(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        night = await watch(club, size=4, rounds=8)
        (spy,), (innocent, *_) = sides(night)
        panel = await Reader.open(club, club.bob, "spectate")
        assert "Who is the spy?" in panel.text
        await panel.click(innocent)
        await panel.click(spy)
        assert [label for label in labels(panel.message) if "✓" in label] == [f"✓ {spy}"]
        assert innocent in await vote(night, club.dan, innocent.upper())
        assert "at most 1" in await vote(night, club.eve, f"{spy}, {innocent}")
        assert "Choose from" in await vote(night, club.eve, "@everyone")
        await night.until(lambda: "Round 5" in night.live.shown.phase.prompt)
        await club.restart()
        assert f"**{spy}**" in private(await club.bob.click(night.lobby, label="Spectate"))
        assert spy in private(await club.cat.slash(club.channel, "vote", choice=spy))
        assert await board(club) == []

        await night.finish()
        early, late, wrong, none = await scores(night, club.bob, club.cat, club.dan, club.eve)
        assert 100 >= early > late > 0 > wrong
        assert none is None
        told = words(ending(night))
        assert f"2 of 3 spectators called it right.\nNamed: ✅ {spy} (2) · ❌ {innocent} (1)" in told
        assert f"Bob **+{early}** · Cat **+{late}**" in told
        await panel.click(innocent)
        assert f"+{early}" in panel.text
        assert await board(club) == [("Bob", str(early)), ("Cat", str(late)), ("Dan", str(wrong))]

        elsewhere = club.env.create_guild("Elsewhere")
        shown = await elsewhere.add_member(club.env.create_user("Zed")).slash(
            elsewhere.create_text_channel("games"), "leaderboard", game="spyfall", role="detectives"
        )
        assert "No calls yet" in private(shown)
        await upkeep.start_season(club.arena, "Spring")
        assert (await board(club), len(await board(club, season="1"))) == ([], 3)
        unlink = "UPDATE competitors SET member = NULL WHERE name = 'Cat'"
        await club.arena.db.write(lambda tx: tx.execute(unlink).close())
        assert [name for name, _ in await board(club, season="1")] == ["Bob", "Dan"]
        await upkeep.void(club.arena, night.id)
        assert (await board(club, season="1"), await scores(night, club.bob)) == ([], [None])
        await upkeep.delete(club.arena, night.id)
        left = "SELECT (SELECT count(*) FROM spectators) + (SELECT count(*) FROM spectator_calls)"
        assert await club.arena.db.read(lambda tx: tx.execute(left).fetchone()[0]) == 0


async def test_a_peek_shows_roles_thoughts_and_the_map_and_ends_calls_for_good(tmp_path):
    async with open_club(tmp_path, brain=thoughtful("kill", "report", "skip")) as club:
        night = await watch(club, "among-us", size=7)
        impostors, crew = sides(night)
        await night.until(lambda: "dead in" in words(night.last), step=1)
        assert labels(night.last) == ["Make your call"]
        panel = await Reader.open(club, club.bob, "spectate")
        await club.bob.slash(night.thread, "vote", choice=", ".join(impostors))
        offered = await club.cat.autocomplete(night.thread, "vote", "choice", f"{impostors[0]},")
        assert f"{impostors[0]}, {impostors[1]}" in [each["value"] for each in offered]
        dead = {seat for seat in crew if night.live.is_out(seat)}
        assert dead
        assert not dead & set(labels(panel.message))

        await panel.click(PEEK)
        assert all(f"**{seat}** · **impostor**" in panel.text for seat in impostors)
        assert r"A \*\*private\*\* hunch" in panel.text
        assert [file.filename for file in panel.message.attachments] == ["map.png"]
        await panel.click("The action so far")
        assert not panel.message.attachments[0].filename.endswith(".png")
        await panel.choose("Look over a shoulder", impostors[0])
        assert f"{impostors[0]}: impostor" in panel.text
        assert not re.search(r"hunch|\*\*impostor|kills", night.seen_by(club.eve))

        await club.restart()
        assert "You have peeked" in await vote(night, club.bob, impostors[0])
        assert labels((await club.bob.slash(night.thread, "spectate")).response) == ["Peek again"]
        await night.finish()
        assert "Its replay" in private(await club.eve.click(night.posts[0], label=PEEK))


async def test_stopping_a_game_or_peeking_neither_hides_a_loss_nor_locks_in_a_gain(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        night = await watch(club, size=4)
        (spy,), (innocent, *_) = sides(night)
        for member, seat in ((club.ann, spy), (club.bob, innocent), (club.cat, spy)):
            await vote(night, member, seat)
        await night.until(lambda: "Round 4" in night.live.shown.phase.prompt)
        for member in (club.ann, club.bob, club.dan):
            assert f"**{spy}** · **spy**" in private(await member.click(night.posts[0], label=PEEK))
        await club.ann.slash(night.thread, "stop")
        await night.finish()
        peeked_right, peeked_wrong, fair, only_peeked = await scores(
            night, club.ann, club.bob, club.cat, club.dan
        )
        assert peeked_wrong < peeked_right == 0 < fair
        assert only_peeked is None


async def test_calls_change_nothing_that_a_player_or_a_model_sees(tmp_path):
    async def play(folder, *, with_calls):
        async with open_club(folder, models=("alpha",), brain=preferring("abstain")) as club:
            night = await start(club, "spyfall", club.ann, size=4, rounds=3)
            await night.prompted()
            panel, shown = (await night.panel(club.ann)).response, []
            seats = [seat.name for seat in night.live.record.seats]
            while not night.over:
                if with_calls:
                    assert "Your call" in await vote(night, club.eve, seats[len(shown) % 4])
                    await club.dan.click(night.posts[0], label="Spectate")
                shown.append((night.seen_by(club.ann), labels(panel)))
                await night.play_spyfall(club.ann)
                await club.wait(6)
            await night.finish()
            assert ("The crowd" in words(ending(night))) == with_calls
            prompts = sorted(str(body["messages"]) for body in club.models.requests)
            return re.sub(r"\d{9,}", "N", str(shown)), prompts

    assert await play(tmp_path / "a", with_calls=True) == await play(tmp_path / "b", with_calls=False)


async def test_players_cannot_call_nobody_peeks_at_people_and_those_who_played_score_nothing(tmp_path):
    async with open_club(tmp_path) as club:
        members = club.ann, club.bob, club.cat, club.dan
        night = await open_lobby(club, "bot-among-us", *members, models_count=2)
        waiting = await club.eve.click(night.lobby, label="Spectate")
        await club.ann.click(night.lobby, label="Start")
        night.note_match()
        await night.prompted()
        assert "Who are the AIs?" in private(waiting)
        assert PEEK not in labels(waiting.followups[-1]) + labels(night.posts[0])
        assert "You are playing" in private(await club.ann.slash(night.thread, "spectate"))
        (first, second), _ = sides(night)
        for seat in (night.seat(club.ann), first, second):
            await club.eve.click(waiting.followups[-1], label=seat)
        assert {f"✓ {first}", f"✓ {second}"} == {
            each for each in labels(waiting.followups[-1]) if "✓" in each
        }
        assert "You can make a call" in private(await club.mod.click(night.last, label="My role"))

        for number, target in enumerate((night.seat(club.dan), first, second), 1):
            await night.until(lambda phase=f"elimination-{number}": night.live.shown.phase.id == phase)
            await night.prompted()
            if number == 2:
                assert "score nothing" in await vote(night, club.dan, f"{first}, {second}")
                assert "You're in" in private(await club.dan.slash(club.channel, "play spyfall"))
                await club.dan.slash(club.channel, "leave")
            if number == 3:
                assert "still in" in await vote(night, club.mod, first)
            for member in members[:3]:
                await member.slash(night.thread, "vote", choice=target)
        await night.finish()
        out, watching = await scores(night, club.dan, club.eve)
        assert out is None
        assert watching > 90
        assert "1 of 1 spectator called it right" in words(ending(night))
        picture = (await club.eve.click(ending(night), label="Who voted for whom")).response
        assert picture.ephemeral
        assert first in picture.attachments[0].description


async def test_models_are_named_beside_seats_unless_that_could_show_the_sides(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        for models, named in (("alpha beta beta beta", False), ("alpha alpha beta beta", True)):
            night = await watch(club, models=models, rounds=2)
            await night.finish()
            opening, speakers = words(night.posts[0]), [p.author.name for p in night.posts if p.webhook_id]
            assert ("· Alpha" in opening, "Alpha and Beta are playing" in opening) == (named, not named)
            assert {" · " in name for name in speakers} == {named}


async def test_spectate_finds_the_game_or_asks_which(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        assert "No game is on" in private(await club.eve.slash(club.channel, "spectate"))
        lobby = await open_lobby(club, "spyfall", club.bob)
        assert str(lobby.thread.id) in private(await club.eve.slash(club.channel, "spectate"))
        lounge = club.guild.create_text_channel("lounge")
        assert str(lobby.thread.id) in private(await club.eve.slash(lounge, "spectate"))
        night, _ = await watch(club), await watch(club)
        assert "Several games" in private(await club.eve.slash(club.channel, "vote", choice="Red"))
        choice = await Reader.open(club, club.eve, "spectate")
        assert str(lobby.thread.id) in choice.text
        assert sides(night)[0][0] in labels((await choice.click("1. Spyfall")).response)
