import re

from tests.chat.club import controls, labels, open_club, private, words
from tests.chat.playing import open_lobby, preferring, start
from tests.chat.test_forensics import Brain


def one_on_each_side(match):
    return len({seat.role for seat in match.seats.values() if seat.person}) == 2


async def test_two_members_play_spyfall_and_each_sees_only_their_own_secret(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        night = await start(club, "spyfall", club.ann, club.bob, size=4, rounds=6, deal=one_on_each_side)
        spy, other = sorted(
            (club.ann, club.bob), key=lambda m: night.live.record.seat(night.seat(m)).role != "spy"
        )
        seats = {member.name: night.seat(member) for member in (spy, other)}
        await night.prompted()
        assert "can't read ordinary chat" in words(night.posts[0])
        spy_panel, other_panel = await night.panel(spy), await night.panel(other)
        location = re.search(r"Location: (.+)", private(other_panel))[1]
        assert "the spy" in private(spy_panel)
        assert "Location:" not in night.seen_by(spy)

        while not night.live.shown.phase.id.startswith("accuse-6"):
            await night.play_spyfall(spy, other)
        await night.prompted()
        public = "\n".join(map(words, night.posts))
        assert not re.search(rf"\b(Ann|Bob|Alpha|Beta|{location})\b", public)
        assert location not in night.seen_by(club.eve)
        assert "Guess" not in str([labels(post) for post in night.posts])
        assert re.search(r"<t:\d+:R>", night.last.content)
        spoken = [post for post in night.posts if post.webhook_id]
        assert len(spoken) == 12
        assert len({post.webhook_id for post in spoken}) == 1
        assert all(
            "/emojis/" in str(r.json["avatar_url"]) for r in club.env.http_requests if "thread_id" in r.params
        )
        assert any(
            p.author.name == seats[spy.name] and f"A line from {seats[spy.name]}." in p.content
            for p in spoken
        )

        # The panel has kept itself current, and holds all 27 locations.
        await club.wait(2)
        selects = [each for each in controls(spy_panel.response) if "options" in each]
        assert [len(each["options"]) for each in selects] == [14, 13]
        (select,) = (each for each in selects if location in [option["value"] for option in each["options"]])
        await spy.select(spy_panel.response, [location], custom_id=select["custom_id"])
        assert "Accuse" in private(await other.slash(night.thread, "vote", choice=seats[spy.name].lower()))

        record = await night.finish()
        assert (record.ending, record.rated) == ("right-guess", True)
        ending = words(night.last)
        assert re.search(
            rf"Spy side\*\* wins 🏆\n.*{seats[spy.name]}\*\* · {spy.name} · 4 pts · \d+ \(\+\d+\)", ending
        )
        assert re.search(rf"(?s)Non-spy side.* · {other.name} · 0 pts · \d+ \(-\d+\)", ending)
        assert re.search(r"Alpha.*\$0\.\d+ for \d+ model calls", ending, re.DOTALL)
        assert [file.filename for file in night.last.attachments] == ["ending.png"]
        assert [each["custom_id"] for each in controls(night.last)] == [
            f"replay:{night.id}",
            f"rematch:{night.id}",
        ]
        assert labels(spy_panel.response) == []
        assert private(await club.eve.click(night.last, label="Replay"))

        await club.bob.click(night.last, label="Rematch")
        await club.ann.click(night.lobby, label="Rematch")
        (rematch,) = club.bot.venue.lobbies.open.values()
        assert (list(rematch.people.values()), rematch.plan.options) == (["Bob", "Ann"], {"rounds": 6})
        await club.bob.slash(club.channel, "stop")
        await club.wait(600)
        assert club.env.backend.get_channel(night.thread.id).thread_metadata.archived


async def test_among_us_is_played_from_private_panels_with_meetings_in_the_thread(tmp_path):
    async with open_club(tmp_path, brain=preferring("skip", "pass", "wait")) as club:
        night = await start(club, "among-us", club.ann, club.bob, size=5, deal=one_on_each_side)
        crew, impostor = sorted(
            (club.ann, club.bob), key=lambda m: night.live.record.seat(night.seat(m)).role
        )
        victim, killer = night.seat(crew), night.seat(impostor)
        await night.prompted()
        crew_panel, impostor_panel = (
            (await night.panel(crew)).response,
            (await night.panel(impostor)).response,
        )
        assert f"{victim}: crewmate" in words(crew_panel)
        assert f"{killer}: impostor" in words(impostor_panel)
        assert [file.filename for file in crew_panel.attachments] == ["map.png"]
        assert "Vent to Admin" in labels(impostor_panel)
        assert "Vent" not in str(labels(crew_panel))
        assert "<t:" not in night.last.content

        posted = len(night.posts)
        while f"Kill {victim}" not in labels(impostor_panel):
            await crew.click(crew_panel, label="Wait here")
            await impostor.click(impostor_panel, label="Wait here")
            await club.wait(16)
        await crew.click(crew_panel, label="Wait here")
        await club.wait(2)
        assert "isn't waiting for you" in words(crew_panel)
        await impostor.click(impostor_panel, label=f"Kill {victim}")
        await club.wait(16)
        assert f"{killer} killed you" in words(crew_panel)
        assert labels(crew_panel) == ["Spectate"]
        assert len(night.posts) == posted

        await night.fill_in(impostor, impostor_panel, "Report the body", "Found them here!")
        await night.until(lambda: "Speak" in labels(night.last))
        assert any(p.author.name == killer and "Found them here!" in p.content for p in night.posts)
        assert "out of this game" in private(await crew.slash(night.thread, "say", text="It was them!"))
        assert "out of this game" in private(await crew.click(night.last, label="Speak"))
        assert "You're in" in private(await crew.slash(club.channel, "play spyfall"))
        await crew.slash(club.channel, "leave")
        await impostor.click(night.last, label="Pass")
        await night.until(lambda: "Skip" in labels(night.last))
        await club.wait(3)
        assert "3 of 4 have voted" in night.last.content
        assert "for yourself" in private(await impostor.slash(night.thread, "vote", choice=killer))
        await impostor.slash(night.thread, "vote", choice="skip")
        assert "It was them" not in night.seen_by(club.eve)
        assert "killed you" not in night.seen_by(club.eve) + night.seen_by(impostor)

        record = await night.finish()
        assert not any("have voted" in post.content for post in night.posts)
        assert record.rated
        assert re.search(rf"Impostor side.*\n.*{killer}\*\* · {impostor.name}", words(night.last))


def form_of(request, seats):
    """A request to Discord, with its speaker's name, face and words blanked."""
    body = dict(request.json)
    assert body.pop("username") in seats
    face = re.sub(r"\d+", "N", body.pop("avatar_url"))
    speech, *asides = body.pop("content").split("\n")
    assert not speech.startswith("-#")
    assert all(aside.startswith("-# ⏳") for aside in asides)
    return repr((request.path, request.params, face, body))


async def test_nothing_in_bot_among_us_tells_a_person_from_a_model(tmp_path):
    async with open_club(tmp_path, brain=Brain()) as club:
        members = club.ann, club.bob, club.cat, club.dan
        night = await open_lobby(club, "bot-among-us", club.ann, models_count=2)
        before, requests = words(night.lobby), len(club.env.http_requests)
        welcomes = {private(await member.click(night.lobby, label="Join")) for member in members[1:]}
        assert (len(welcomes), words(night.lobby)) == (1, before)
        assert not [r for r in club.env.http_requests[requests:] if r.path.startswith("/channels")]
        await club.ann.click(night.lobby, label="Start")
        night.note_match()
        seats = [seat.name for seat in night.live.record.seats]
        people = {night.seat(member) for member in members}
        first, second = sorted(set(seats) - people)

        await night.prompted()
        for member in members:
            assert f"You are {night.seat(member)}" in private(await night.panel(member))
            await night.fill_in(member, night.last, "Speak", "hello **there**")
            await member.slash(night.thread, "say", text="anyone?")
            await club.wait(8)
        await night.until(lambda: {post.author.name for post in night.posts} >= {first}, most=100)
        await night.fill_in(club.ann, night.last, "Speak", "still here")
        assert all("Speak" in labels(post) for post in night.posts[1:])
        lines = [request for request in club.env.http_requests if "thread_id" in request.params]
        assert {request.json["username"] in people for request in lines} == {True, False}
        assert len({form_of(request, seats) for request in lines}) == 1

        for member in members:
            await member.slash(night.thread, "vote", choice=first)
        await club.wait(10)
        (tally,) = (post for post in night.posts if "\n> " in post.content)
        assert all(seat in re.search(rf"> {first}: .*", tally.content)[0] for seat in people)
        assert "votes for" not in night.seen_by(club.eve)

        for number, target in enumerate((first, second), 1):
            await night.until(lambda phase=f"elimination-{number}": night.live.shown.phase.id == phase)
            if number == 1:
                assert not re.search(r"\b(Ann|Bob|Cat|Dan|Alpha|Beta)\b|<@", night.seen_by(club.eve))
                assert not any(post.interaction_metadata for post in night.posts + club.channel.history())
                assert not any("thread-members" in request.path for request in club.env.http_requests)
            for member in members:
                await member.slash(night.thread, "vote", choice=target)
        record = await night.finish()
        assert (record.winner, record.rated) == ("human", True)
        assert re.search(
            rf"{first} is out, and was an AI. Played by \*\*(Alpha|Beta)", night.seen_by(club.eve)
        )


async def test_a_game_to_watch_names_its_models_and_keeps_the_pace_of_its_posts(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        night = await open_lobby(club, "spyfall", club.ann, watch=True, models="alpha", rounds=4)
        night.note_match()
        assert not night.over
        record = await night.finish()
        assert {post.author.name.partition(" · ")[2] for post in night.posts if post.webhook_id} == {"Alpha"}
        assert not any(labels(post) for post in night.posts if post.webhook_id)
        assert not record.rated
        assert "Unrated. One competitor held every seat." in words(night.last)
