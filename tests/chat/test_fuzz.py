"""Messages outlive the version that posted them, so a control's id may hold anything."""

import re

from discord import ui
from hypothesis import strategies as st
from simcord.actors import _dispatch_actor_interaction

from bot.chat.controls import view
from tests.arena.arenas import play
from tests.chat.club import controls, private
from tests.chat.operating import open_office
from tests.chat.playing import open_lobby, person_first, preferring, start
from tests.fuzzing import examples

FORM_SUBMITTED = 5
parts = st.sampled_from(["", "0", "-1", "-99", "99", "9" * 30, "1.5", "²", "=", "%", "a:b", "@everyone"])


@st.composite
def altered(draw, ids):
    """A real id with one part after the first changed, added or dropped."""
    words = draw(st.sampled_from(ids)).split(":")
    at = draw(st.integers(1, max(1, len(words) - 1)))
    words[at : at + draw(st.sampled_from([1, 1, 0]))] = draw(
        st.lists(parts | st.text(max_size=4), max_size=1)
    )
    return ":".join(words)


async def test_any_buttons_id_gets_an_answer_and_no_apology(tmp_path):
    async with open_office(tmp_path, brain=preferring("abstain")) as club:
        await play(club.arena, options={"rounds": 1})
        night = await start(club, "spyfall", club.ann, deal=person_first)
        await night.prompted()
        await open_lobby(club, "spyfall", club.bob)
        for command in ("leaderboard", "rules"):
            await club.ann.slash(club.channel, command, game="spyfall")
        await club.ann.slash(club.channel, "profile", model="alpha")
        await club.ann.slash(club.channel, "replay")
        messages = [*club.channel.history(viewer=club.ann), *night.posts]
        real = [each for message in messages for each in controls(message) if "custom_id" in each]
        # A select's value is an address too, and a button can carry the same one.
        ids = [each["custom_id"] + each.get("options", [{"value": ""}])[0]["value"] for each in real]
        templates = [*club.bot._connection._view_store._dynamic_items]
        invented = [examples(st.from_regex(each, fullmatch=True), 3) for each in templates]
        cases = set(examples(altered(ids), 80)).union(*invented)
        known = sorted(case for case in cases if any(each.fullmatch(case) for each in templates))
        assert len(known) > 60

        channel, failed = club.bot.get_channel(club.channel.id), []
        for custom_id in (each for each in known if len(each) <= 100 and each != "delete:all"):
            message = await channel.send(view=view([ui.Button(custom_id=custom_id, label="Press")]))
            await club.ann.click(message, label="Press")
            failed += [(custom_id, record.exc_info[1]) for record in club.errors.buffer]
            club.errors.flush()
        assert failed == []


async def test_any_forms_id_and_fields_get_a_private_refusal_and_change_nothing(tmp_path):
    async with open_office(tmp_path, brain=preferring("abstain")) as club:
        night = await start(club, "spyfall", club.ann, deal=person_first)
        await night.prompted()
        real, shown = (await club.ann.click(night.last, label="Ask")).modal["custom_id"], night.live.shown
        names = st.sampled_from(["question", "target", "target:0", "target:1", "", "answer"])
        box = st.fixed_dictionaries({"type": st.just(4), "custom_id": names, "value": parts})
        menu = st.fixed_dictionaries({"type": st.just(3), "custom_id": names, "values": st.lists(parts)})
        fields = st.lists(
            box | menu, max_size=3, unique_by=lambda field: field["custom_id"].partition(":")[0]
        )
        ids = st.just(real) | altered([real]).filter(re.compile(r"form(:[^:=]+){3}").fullmatch)
        for custom_id, given in examples(st.tuples(ids, fields), 40):
            data = {"custom_id": custom_id, "components": [{"type": 18, "component": each} for each in given]}
            answer = private(await _dispatch_actor_interaction(club.ann, FORM_SUBMITTED, night.thread, data))
            assert re.search("missing|isn't a choice|must be text|is over|has passed|can't do that", answer)
        assert night.live.shown == shown
