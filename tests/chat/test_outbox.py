from tests.chat.club import open_club, words
from tests.chat.playing import configure, open_lobby, preferring, start

QUIET = preferring("abstain")


async def test_several_games_share_a_channel_within_its_limits_and_the_next_waits(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        hosts = club.ann, club.bob, club.cat
        nights = [await open_lobby(club, "spyfall", host, watch=True, rounds=8, size=4) for host in hosts]
        assert ["is waiting" in words(night.lobby) for night in nights] == [False, False, True]
        nights.append(await start(club, "spyfall", club.dan, rounds=2, size=4))
        await nights[0].until(lambda: not (club.bot.venue.tables or club.bot.venue.doormen), step=60)
        await club.wait(10)
        assert all("game over" in words(night.last) for night in nights)
        assert [sum(bool(post.webhook_id) for post in night.posts) for night in nights[:3]] == [16] * 3
        assert len(club.env.backend.webhooks) == 1
        times = sorted(post.created_at.timestamp() for night in nights for post in night.posts)
        assert min(later - earlier for earlier, later in zip(times, times[30:], strict=False)) >= 60
        assert min(later - earlier for earlier, later in zip(times, times[5:], strict=False)) >= 2


async def test_games_spread_over_the_server_s_game_channels(tmp_path):
    async with open_club(tmp_path, brain=QUIET) as club:
        second = club.guild.create_text_channel("more-games")
        await configure(club, channels=(str(second.id), str(club.channel.id)))
        for host in (club.ann, club.bob, club.cat):
            await host.slash(club.channel, "play spyfall", watch=True)
        assert (len(club.channel.threads), len(second.threads), len(club.bot.venue.tables)) == (2, 1, 3)


async def test_games_with_people_post_first(tmp_path):
    async with open_club(tmp_path) as club:
        outbox, order = club.bot.venue.outbox(club.channel.id), []

        async def post(name):
            await outbox.turn(people=name == "people")
            order.append(name)

        with club.env._bot_scope():
            for _ in range(6):
                club.bot.spawn(post("models"))
        await club.wait(1)
        with club.env._bot_scope():
            club.bot.spawn(post("people"))
        await club.wait(10)
        assert order == ["models"] * 4 + ["people"] + ["models"] * 2
