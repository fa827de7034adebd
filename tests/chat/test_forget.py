from bot.arena import boards
from tests.chat.club import open_club, private
from tests.chat.playing import open_lobby, person_first, start

LINE = "I tune harpsichords in Zanzibar"


def stored(club):
    return b"".join(path.read_bytes() for path in club.settings.data_dir.glob("bluffhouse.db*"))


async def test_a_member_is_asked_first_and_then_forgotten(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        her = club.member("Wilhelmina")
        traces = [b"Wilhelmina", str(her.id).encode(), LINE.encode()]
        night = await start(club, "spyfall", her, deal=person_first)
        await night.play_spyfall(her, line=LINE)
        assert "still running" in private(await her.slash(club.channel, "forget"))
        await her.slash(night.thread, "stop")
        await night.finish()

        asked = await her.slash(club.channel, "forget")
        assert all(part in private(asked) for part in ("can't be undone", "1 game", "earlier backups"))
        await her.click(asked.response, label="Keep my record")
        assert all(trace in stored(club) for trace in traces)
        assert (await boards.leaderboard(club.arena, "spyfall", server=str(club.guild.id))).standings

        asked = await her.slash(club.channel, "forget")
        await club.restart()
        assert "gone from 1 game" in private(await her.click(asked.response, label="Forget me"))
        assert not any(trace in stored(club) for trace in traces)
        assert not (await boards.leaderboard(club.arena, "spyfall", server=str(club.guild.id))).standings
        assert "Forgotten member" in private(await club.bob.slash(club.channel, "replay", game=night.id))


async def test_joining_says_where_lines_go_and_a_lobby_is_left_first(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        asked = await club.bob.slash(club.channel, "forget")
        night = await open_lobby(club, "spyfall", club.ann)
        assert "sent to the providers" in private(await club.bob.click(night.lobby, label="Join"))
        assert "/leave" in private(await club.bob.click(asked.response, label="Forget me"))
        await club.bob.slash(club.channel, "leave")
        await club.bob.click(asked.response, label="Forget me")
        assert str(club.bob.id).encode() not in stored(club)
