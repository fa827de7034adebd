"""Brings simcord 3.2.1 closer to Discord, and gives the tests sole charge of time."""

import re
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import simcord.env
from simcord.backend.errors import BackendError, invalid_form_body
from simcord.http import router
from simcord.http.routes import interactions

REAL_WORK = re.compile(r"aiosqlite|httpcore|httpx|anyio")


def _is_waiting(_state, task, _deadline):
    """simcord knows few kinds of wait. Here any wait is rest, unless it is for the database or a model."""
    waiter, frame = task._fut_waiter, task.get_coro()
    while hasattr(frame, "cr_code"):
        if REAL_WORK.search(frame.cr_code.co_filename):
            return False
        frame = frame.cr_await
    return waiter is not None and not waiter.done()


def _check_post(ctx, channel):
    if channel.is_thread and channel.thread_metadata.locked:
        raise BackendError(403, 160005, "Thread is locked")
    assert all(len(file.fp.getvalue()) <= 10 * 2**20 for file in ctx.files)
    mentions = ctx.body().get("allowed_mentions")
    assert mentions is not None, "A post without allowed_mentions can ping."
    assert not mentions["parse"]


def _webhook_route(handler):
    def in_thread(ctx):
        hook, body = ctx.backend.webhooks.get(ctx.int_arg("webhook_id")), ctx.body()
        if hook is None or "thread_id" not in ctx.params:
            return handler(ctx)
        thread, home = ctx.backend.get_channel(int(ctx.params["thread_id"])), hook.channel_id
        assert thread.parent_id == home
        _check_post(ctx, thread)
        name = body.get("username", "unnamed")
        if not 0 < len(name) <= 80 or re.search("discord|clyde", name, re.IGNORECASE):
            raise invalid_form_body("username")
        assert body.get("avatar_url", "https://").startswith("https://")
        with patch.object(hook, "channel_id", thread.id):
            return handler(ctx)

    return in_thread


def _message_route(handler):
    def checked(ctx):
        _check_post(ctx, ctx.backend.get_channel(ctx.int_arg("channel_id")))
        return handler(ctx)

    return checked


def _channel_edit(handler):
    def own_thread(ctx):
        channel = ctx.backend.get_channel(ctx.int_arg("channel_id"))
        if channel.is_thread and channel.owner_id == ctx.backend.bot_user.id and "locked" not in ctx.body():
            ctx.require_channel_permissions = lambda *_: channel
        return handler(ctx)

    return own_thread


def _new_webhook(handler):
    def at_most_fifteen(ctx):
        if sum(hook.channel_id == ctx.int_arg("channel_id") for hook in ctx.backend.webhooks.values()) >= 15:
            raise BackendError(400, 30007, "Maximum number of webhooks reached (15)")
        return handler(ctx)

    return at_most_fifteen


def _named(pattern):
    def wrap(handler):
        def checked(ctx):
            assert re.fullmatch(pattern, ctx.body()["name"])
            return handler(ctx)

        return checked

    return wrap


_MENDS = {
    "POST webhooks/{webhook_id}/{token}": _webhook_route,
    "POST channels/{channel_id}/messages": _message_route,
    "PATCH channels/{channel_id}": _channel_edit,
    "POST channels/{channel_id}/webhooks": _new_webhook,
    "POST channels/{channel_id}/messages/{message_id}/threads": _named(r".{1,100}"),
    "POST applications/{application_id}/emojis": _named(r"\w{2,32}"),
}


@contextmanager
def mended():
    routes = {
        method: [
            (path, _MENDS.get(f"{method} {'/'.join(path)}", lambda same: same)(handler))
            for path, handler in known
        ]
        for method, known in router._ROUTES.items()
    }
    with ExitStack() as stack:
        for mend in (
            patch.dict(router._ROUTES, routes),
            # An application's own webhook may carry buttons.
            patch.object(interactions, "_incoming_webhook_body", lambda ctx: (dict(ctx.body()), True)),
            patch.object(simcord.env, "_is_parked", _is_waiting),
            patch.object(simcord.env, "_virtualize_recognized_waits", lambda *_: None),
            # No timer has a real twin, so a slow machine can't make one fire.
            patch.object(simcord.env.Env, "_schedule_timer", lambda *_: None),
            patch.dict(simcord.env.Env._settle_internal.__kwdefaults__, idle=0.001),
        ):
            stack.enter_context(mend)
        yield
