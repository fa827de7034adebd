from types import SimpleNamespace

import discord
import pytest

from bot.arena import records
from bot.chat.operators import NOT_YOURS, is_operator
from bot.chat.text import escape
from bot.settings import Settings
from storage.matches import Viewer
from tests.arena.arenas import play
from tests.chat.club import private
from tests.chat.operating import open_office

VALUES = {"game": "spyfall", "games": 2, "model": "alpha", "id": "x"}


async def test_every_command_and_autocomplete_refuses_all_but_the_operator(tmp_path):
    async with open_office(tmp_path) as club:
        await play(club.arena, models=("house-easy", "house-hard"))
        groups = [club.bot.tree.get_command(name) for name in ("models", "tournament", "arena")]
        commands = [command for group in groups for command in group.commands]
        assert len(commands) == 18
        for command in commands:
            name = command.qualified_name
            needed = {p.display_name: VALUES[p.display_name] for p in command.parameters if p.required}
            assert private(await club.mod.slash(club.channel, name, **needed)) == escape(NOT_YOURS)
            for option in (p.display_name for p in command.parameters if p.autocomplete):
                assert await club.mod.autocomplete(club.channel, name, option, "") == []
                assert name == "tournament cancel" or await club.ann.autocomplete(
                    club.channel, name, option, ""
                )


async def test_a_button_refuses_one_who_is_no_longer_the_operator(tmp_path):
    async with open_office(tmp_path, models=[f"m{number}" for number in range(11)]) as club:
        record = await play(club.arena, models=("house-easy", "house-hard"))
        question = (await club.ann.slash(club.channel, "arena delete", all=True)).response
        roster = (await club.ann.slash(club.channel, "models list")).response
        club.settings.__dict__["operator_ids"] = ()
        assert private(await club.ann.click(question, label="Delete every game")) == escape(NOT_YOURS)
        assert private(await club.ann.click(roster, label="Next")) == escape(NOT_YOURS)
        assert (await records.result(club.arena, Viewer(), record.id)).record.rated


@pytest.mark.parametrize(("in_team", "operators"), [(False, {1, 9}), (True, {2, 3, 9})])
def test_the_operators_are_the_owner_or_the_teams_admins_and_those_listed(in_team, operators):
    role, state = discord.TeamMemberRole, discord.TeamMembershipState
    members = [
        SimpleNamespace(id=number, role=held, membership_state=joined)
        for number, held, joined in [
            (2, role.developer, state.accepted),
            (3, role.admin, state.accepted),
            (4, role.admin, state.invited),
            (5, role.developer, state.accepted),
            (6, role.read_only, state.accepted),
        ]
    ]
    team = SimpleNamespace(owner_id=2, members=members) if in_team else None
    bot = SimpleNamespace(
        application=SimpleNamespace(owner=SimpleNamespace(id=1), team=team),
        arena=SimpleNamespace(settings=Settings(operator_ids=(9,))),
    )
    asking = {n: SimpleNamespace(client=bot, user=SimpleNamespace(id=n)) for n in range(1, 10)}
    assert {number for number, interaction in asking.items() if is_operator(interaction)} == operators
