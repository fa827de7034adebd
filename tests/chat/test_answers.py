import discord
import pytest
from discord import app_commands

from bot.chat.answers import APOLOGY, DISCORD_FAILED
from bot.chat.controls import Control, Form, view
from games.core import Refusal
from tests.chat.club import open_club, private, words
from tests.chat.playing import start


@pytest.mark.parametrize(
    ("error", "answer", "logged"), [(Refusal("No *way*."), r"No \*way\*.", 0), (KeyError("sk-1"), APOLOGY, 4)]
)
async def test_an_error_anywhere_becomes_a_private_answer(tmp_path, error, answer, logged):
    class Faulty(Control, template="faulty:.+"):
        async def act(self, interaction, found):
            raise error

    class FaultyForm(Form, title="Faulty"):
        note = discord.ui.TextInput(label="Note", custom_id="note")

        async def on_submit(self, interaction):
            raise error

    @app_commands.command()
    async def faulty(interaction: discord.Interaction, how: str):
        if how == "form":
            await interaction.response.send_modal(FaultyForm())
        elif how == "controls":
            select = discord.ui.Select(custom_id="faulty:select", options=[discord.SelectOption(label="a")])
            await interaction.response.send_message(
                view=view([Faulty.button("faulty:b", "B"), Faulty(select)])
            )
        else:
            raise error

    async with open_club(tmp_path) as club:
        club.bot.add_dynamic_items(Faulty)
        club.bot.tree.add_command(faulty)
        await club.bot.tree.sync()
        message = (await club.ann.slash(club.channel, "faulty", how="controls")).response
        form = await club.ann.slash(club.channel, "faulty", how="form")
        results = [
            await club.ann.slash(club.channel, "faulty", how="command"),
            await club.ann.click(message, label="B"),
            await club.ann.select(message, ["a"], custom_id="faulty:select"),
            await club.ann.submit_modal(form, {"note": "hi"}),
        ]
        assert [private(result) for result in results] == [answer] * 4
        assert len(club.errors.buffer) == logged
        club.errors.flush()


async def test_every_kind_of_first_answer_survives_a_passing_failure(tmp_path):
    async with open_club(tmp_path, models=()) as club:

        async def despite_a_failure(act, *where, **what):
            club.env.inject_error("POST", "/interactions/*", status=503)
            result = await act(*where, **what)
            assert result.modal or DISCORD_FAILED not in words(result)
            return result

        night = await start(club, "spyfall", club.ann)
        await despite_a_failure(club.bob.click, night.lobby, label="Spectate")
        await club.ann.slash(night.thread, "stop")
        await night.finish()
        replay = await despite_a_failure(club.bob.click, night.last, label="Replay")
        await despite_a_failure(club.bob.click, replay.response, label="JSON")
        rules = await despite_a_failure(club.bob.slash, club.channel, "rules", game="spyfall")
        await despite_a_failure(club.bob.click, rules.response, label="Share")
        settings = await despite_a_failure(club.mod.slash, club.channel, "settings")
        for label in ("Timers and spending", "Schedule exhibitions"):
            assert (await despite_a_failure(club.mod.click, settings.response, label=label)).modal
