"""Discord's REST routes, as far as the bot uses them. Each gives its answer's JSON, or raises."""

import time

from tests.loopback.world import (
    APPLICATION,
    BOT,
    BOT_ID,
    EPHEMERAL,
    LOADING,
    Channel,
    Message,
    Webhook,
)

ROUTES = {}
"""Each function, by its method and path. Its name is the route's."""
FIRST_ANSWER_SECONDS, TOKEN_SECONDS, NONCE_SECONDS = 3, 900, 120
MESSAGE, THINKING, SILENT, UPDATE, SUGGESTIONS, FORM = 4, 5, 6, 7, 8, 9


class Rejected(Exception):
    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message}


def route(method, path):
    def add(handler):
        ROUTES[method, path] = handler
        return handler

    return add


@route("GET", "/users/@me")
def me(discord, call):
    return BOT


@route("GET", "/oauth2/applications/@me")
def application(discord, call):
    return APPLICATION


@route("GET", "/gateway/bot")
def gateway(discord, call):
    starts = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    return {"url": discord.gateway.url, "shards": len(discord.gateway.shards), "session_start_limit": starts}


@route("PUT", "/applications/{application}/commands")
def sync_commands(discord, call):
    discord.commands = call.body
    return [each | {"id": str(discord.new_id()), "application_id": str(BOT_ID)} for each in call.body]


@route("GET", "/applications/{application}/emojis")
def list_emojis(discord, call):
    return {"items": list(discord.emojis.values())}


@route("POST", "/applications/{application}/emojis")
def add_emoji(discord, call):
    if (name := call.body["name"]) in discord.emojis:
        raise Rejected(400, 50035, "Invalid Form Body")
    discord.emojis[name] = {"id": str(discord.new_id()), "name": name}
    return discord.emojis[name]


@route("GET", "/channels/{channel}")
def get_channel(discord, call):
    return _channel(discord, call.channel).json()


@route("PATCH", "/channels/{channel}")
def edit_channel(discord, call):
    channel = _channel(discord, call.channel)
    channel.archived = call.body.get("archived", channel.archived)
    return channel.json()


@route("POST", "/channels/{channel}/messages")
def post(discord, call):
    channel = _channel(discord, call.channel)
    _require(channel, "send_messages_in_threads" if channel.parent else "send_messages")
    if call.body.get("attachments"):
        _require(channel, "attach_files")
    call.spend(post=channel.id, channel=channel.top.id)
    nonce = call.body.get("nonce") if call.body.get("enforce_nonce") else None
    message = discord.nonces.get(nonce)
    if message is None or discord.clock.now() - message.at > NONCE_SECONDS:
        message = _publish(discord, channel, call.body)
    if nonce:
        discord.nonces[nonce] = message
    return message.json()


@route("PATCH", "/channels/{channel}/messages/{message}")
def edit(discord, call):
    message = _message(discord, call)
    if message.channel.archived:
        raise Rejected(400, 50083, "Thread is archived")
    call.spend(edit=message.channel.id)
    return message.write(_checked(call.body)).json()


@route("DELETE", "/channels/{channel}/messages/{message}")
def delete(discord, call):
    message = _message(discord, call)
    message.channel.messages.remove(message)


@route("POST", "/channels/{channel}/messages/{message}/threads")
def open_thread(discord, call):
    message = _message(discord, call)
    _require(message.channel, "create_public_threads")
    if message.id in discord.channels:
        raise Rejected(400, 160004, "A thread has already been created for this message")
    discord.channels[message.id] = thread = Channel(message.id, message.channel.guild, message.channel)
    return thread.json()


@route("GET", "/channels/{channel}/webhooks")
def list_webhooks(discord, call):
    channel = _require(_channel(discord, call.channel), "manage_webhooks")
    return [hook.json() for hook in discord.webhooks.values() if hook.channel is channel]


@route("POST", "/channels/{channel}/webhooks")
def add_webhook(discord, call):
    if len(list_webhooks(discord, call)) >= 15:
        raise Rejected(400, 30007, "Maximum number of webhooks reached (15)")
    hook = Webhook(discord.new_id(), discord.channels[call.channel])
    discord.webhooks[hook.id] = hook
    return hook.json()


@route("POST", f"/webhooks/{BOT_ID}/{{interaction}}")
def follow_up(discord, call):
    it = _answered(discord, call)
    it.show(call.body)
    if it.original and it.original.flags & LOADING:
        return _replied(it, it.original.write(_checked(call.body)))
    return _replied(it, _reply(discord, it, call.body))


@route("POST", "/webhooks/{webhook}/hook")
def speak(discord, call):
    call.spend(address=0)
    if (hook := discord.webhooks.get(call.webhook)) is None:
        raise Rejected(404, 10015, "Unknown Webhook")
    channel = discord.channels.get(int(call.query.get("thread_id", hook.channel.id)))
    if channel is None or channel.top is not hook.channel:
        raise Rejected(400, 10003, "Unknown Channel")
    call.spend(webhook=hook.id, channel=hook.channel.id)
    return _publish(discord, channel, call.body).json()


@route("POST", "/interactions/{interaction}/{token}/callback")
def answer(discord, call):
    it = discord.interactions.get(call.interaction)
    if it and it.answer:
        raise Rejected(400, 40060, "Interaction has already been acknowledged.")
    if it is None or call.arrived - it.sent > FIRST_ANSWER_SECONDS:
        raise Rejected(404, 10062, "Unknown interaction")
    kind, body = call.body["type"], _checked(call.body.get("data") or {})
    resource, about = {"type": kind}, {"id": str(it.id), "type": 2}
    if kind in (MESSAGE, THINKING):
        it.original = _reply(discord, it, body)
        it.original.flags |= LOADING * (kind == THINKING)
        about["response_message_id"] = str(it.original.id)
    if kind in (MESSAGE, UPDATE):
        resource["message"] = _replied(it, it.original.write(body))
    it.answer, it.form = kind, body if kind == FORM else None
    it.waited, it.choices = time.perf_counter() - it.sent, body.get("choices")
    discord.latencies.append(it.waited)
    if kind not in (THINKING, SILENT):
        it.show(body)
    it.answered.set()
    return {"interaction": about, "resource": resource}


@route("GET", f"/webhooks/{BOT_ID}/{{interaction}}/messages/{{which}}")
def get_reply(discord, call):
    return _own_message(_answered(discord, call), call.which).json()


@route("PATCH", f"/webhooks/{BOT_ID}/{{interaction}}/messages/{{which}}")
def edit_reply(discord, call):
    it = _answered(discord, call)
    message = _own_message(it, call.which)
    was_loading = message.flags & LOADING
    message.write(_checked(call.body))
    it.edits += 1
    it.show(call.body)
    return _replied(it, message) if was_loading else message.json()


@route("DELETE", f"/webhooks/{BOT_ID}/{{interaction}}/messages/{{which}}")
def delete_reply(discord, call):
    it = _answered(discord, call)
    it.show({})
    _own_message(it, call.which).write({"content": "", "embeds": [], "components": []})


def _channel(discord, channel_id):
    if channel_id not in discord.channels:
        raise Rejected(404, 10003, "Unknown Channel")
    channel = discord.channels[channel_id]
    if "view_channel" in channel.top.denied or channel.guild not in discord.guilds:
        raise Rejected(403, 50001, "Missing Access")
    return channel


def _require(channel, permission):
    if permission in channel.top.denied:
        raise Rejected(403, 50013, "Missing Permissions")
    return channel


def _message(discord, call):
    for message in reversed(_channel(discord, call.channel).messages):
        if message.id == call.message:
            return message
    raise Rejected(404, 10008, "Unknown Message")


def _checked(body):
    if len(body.get("content") or "") > 2000 or len(body.get("embeds") or ()) > 10:
        raise Rejected(400, 50035, "Invalid Form Body")
    return body


def _publish(discord, channel, body):
    if not any(body.get(part) for part in ("content", "embeds", "components", "attachments")):
        raise Rejected(400, 50006, "Cannot send an empty message")
    message = Message(discord.new_id(), channel, discord.clock.now(), body.get("username"))
    channel.messages.append(message.write(_checked(body)))
    message.as_posted, channel.archived = message.content, False
    return message


def _answered(discord, call):
    it = discord.interactions.get(call.interaction)
    if it is None or discord.clock.now() - it.at > TOKEN_SECONDS:
        raise Rejected(401, 50027, "Invalid Webhook Token")
    if it.answer is None:
        raise Rejected(404, 10015, "Unknown Webhook")
    return it


def _reply(discord, it, body):
    message = Message(discord.new_id(), it.channel, discord.clock.now(), flags=body.get("flags", 0))
    if not message.flags & EPHEMERAL:
        it.channel.messages.append(message)
    return message.write(_checked(body))


def _replied(it, message):
    it.replies.append(message)
    it.replied.set()
    return message.json()


def _own_message(it, which):
    found = it.original if which == "@original" else next((m for m in it.replies if str(m.id) == which), None)
    if found is None:
        raise Rejected(404, 10008, "Unknown Message")
    return found
