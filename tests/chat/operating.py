"""A club whose member Ann is the operator."""

from contextlib import asynccontextmanager

from tests.chat.club import open_club, private


@asynccontextmanager
async def open_office(folder, **settings):
    async with open_club(folder, **settings) as club:
        # Settings are frozen, and Ann has no id until the simulation runs.
        club.settings.__dict__["operator_ids"] = (club.ann.id,)
        yield club


async def ask(club, command, **options):
    """The private answer to the operator's command."""
    return private(await club.ann.slash(club.channel, command, **options))
