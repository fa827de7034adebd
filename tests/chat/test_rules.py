from tests.chat.browsing import Reader
from tests.chat.club import labels, open_club


async def test_the_pages_hold_every_line_of_each_games_rules(tmp_path):
    async with open_club(tmp_path) as club:
        for game in club.arena.games.values():
            ann = await Reader.open(club, club.ann, "rules", game=game.key)
            told = "\n".join(await ann.leaf_through()) if "Next" in labels(ann.message) else ann.text
            assert all(line.removeprefix("# ") in told for line in game.rules.splitlines())
