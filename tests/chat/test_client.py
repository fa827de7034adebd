import discord

from bot.chat.client import sign_in_pause

DAY = 24 * 3600


def pause(remaining, seconds_left):
    starts = {"total": 1000, "remaining": remaining, "reset_after": 1000 * seconds_left, "max_concurrency": 1}
    return sign_in_pause(discord.SessionStartLimits(**starts))


def test_an_ordinary_start_does_not_wait():
    assert pause(990, DAY) == 0


def test_a_crash_loop_never_uses_up_the_days_connections():
    remaining, seconds_left = 1000, DAY
    while (seconds_left := seconds_left - 3 - pause(remaining, seconds_left)) > 0:
        remaining -= 1
        assert remaining > 0
    assert remaining < 100
