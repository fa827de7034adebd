import json
import re

from tests.chat.club import controls, open_club, words
from tests.chat.playing import start
from tests.chat.test_forensics import Brain


def forms(seats, messages, suggestions):
    """For each seat, the form of every control, option and piece of text that names it and no other."""
    parts = [json.dumps(each) for each in suggestions]
    for message in messages:
        parts += [json.dumps(part) for each in controls(message) for part in each.get("options", [each])]
        parts += re.split("[\n\u2003]", words(message))
    found = {seat: set() for seat in seats}
    for part in parts:
        named = [seat for seat in seats if re.search(rf"\b{seat}\b", part)]
        if len(named) == 1:
            found[named[0]].add(re.sub(rf"(?i){named[0]}|\d+", "_", part))
    return found


async def test_ballots_panels_and_lists_have_one_form_for_people_and_models(tmp_path):
    async with open_club(tmp_path, brain=Brain()) as club:
        night = await start(club, "bot-among-us", club.ann, club.bob, club.cat, club.dan, size=6)
        seats = [seat.name for seat in night.live.record.seats]
        await night.prompted()
        for member in (club.ann, club.eve):  # A player, and a bystander.
            panel = await (
                night.panel(member) if night.seat(member) else member.slash(night.thread, "spectate")
            )
            listing = await member.slash(club.channel, "games")
            suggestions = await member.autocomplete(night.thread, "vote", "choice", "")
            found = forms(seats, [night.lobby, *night.posts, panel.response, listing.response], suggestions)
            found.pop(night.seat(member), None)
            first, *others = found.values()
            assert len(first) >= 3
            assert all(each == first for each in others)
            offered = [each["value"] for each in suggestions if each["value"] in seats]
            assert offered == [seat for seat in seats if seat in found]  # The seats' shuffled order.


async def test_a_profile_does_not_show_that_a_newcomer_is_at_a_blind_table(tmp_path):
    async with open_club(tmp_path, brain=Brain()) as club:
        before = words(await club.eve.slash(club.channel, "profile", member=club.bob))
        await start(club, "bot-among-us", club.ann, club.bob)
        assert words(await club.eve.slash(club.channel, "profile", member=club.bob)) == before
