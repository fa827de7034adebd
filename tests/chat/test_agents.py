from tests.chat.club import open_club
from tests.chat.playing import start
from tests.players.agents.teams import enrol, write_team

ECHO = """
async def ask_question(self):
    return 1, "@everyone Hoot?"
async def answer_question(self, question):
    return f"Hoot, after {len(self.heard)} things."
"""


async def test_an_agent_plays_at_a_table_with_a_person_and_a_model(tmp_path):
    async with open_club(tmp_path / "data") as club:
        await enrol(club.arena, write_team(tmp_path / "team", ECHO))
        night = await start(club, "spyfall", club.ann, models="owls,alpha", size=4)
        while not night.over:
            assert "Owls" not in "\n".join(post.author.name for post in night.posts)
            await night.play_spyfall(club.ann)
            await club.wait(5)
        record = await night.finish()

        seats = [seat for seat in record.seats if seat.competitor == "owls"]
        assert (record.rated, sum(seat.defaults for seat in seats)) == (True, 0)
        assert "Hoot" in night.seen_by(club.bob)
        assert "Owls" in night.seen_by(club.bob)
        assert not any(post.mention_everyone for post in night.posts)
