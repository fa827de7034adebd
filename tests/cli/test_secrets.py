"""Every server here repeats the keys that it knows, and nothing that Bluffhouse writes may."""

from itertools import count
from pathlib import Path
from zipfile import ZipFile

from aiohttp import web

from tests.cli.serving import API_KEY, serving, wait_for
from tests.cli.stand_ins import StandIn, in_background
from tests.model_server import ModelServer, completion, error, random_brain

KEYS = {
    "PROVIDER__LOCAL__KEY": "sk-Provider/0123456789abcdef",
    "ARCHIVE_KEY_ID": "ArchiveKeyIdOfLetters",
    "ARCHIVE_SECRET_KEY": "ArchiveSecret/0123456789abcdefghijklmnopqrstuvwxyz",
    "DISCORD_TOKEN": "Discord.token-0123456789",
}
KEY = KEYS["PROVIDER__LOCAL__KEY"]


def indiscreet():
    """Plays on, with the key in each part of an answer in turn."""

    def in_the_move(body):
        name, arguments = random_brain()(body)
        return {**completion(body, (name, {**arguments, "thought": f"I was sent {KEY}"})), "model": KEY}

    answers = [
        in_the_move,
        lambda _: error(400, f"Bad request from {KEY}", code=KEY),
        lambda _: {"error": {"message": f"Bad request from {KEY}", "code": 400}},
        lambda _: (KEY, {"target": KEY}),
        lambda _: f"Your key is {KEY}",
        in_the_move,
    ]
    turns = count()
    return lambda body: answers[next(turns) % len(answers)](body)


class Store(StandIn):
    """S3 that refuses with the keys in its error's code and message, or else keeps what it is sent."""

    def __init__(self):
        self.code, self.objects = KEYS["ARCHIVE_KEY_ID"], []

    async def _answer(self, request):
        if request.headers.get("Expect"):
            await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = await request.read()
        if self.code is None:
            self.objects.append(body)
            return web.Response()
        said = f"{request.headers['Authorization']} {KEYS['ARCHIVE_SECRET_KEY']}"
        return web.Response(
            status=403, text=f"<Error><Code>{self.code}</Code><Message>{said}</Message></Error>"
        )


def test_no_key_reaches_a_log_an_error_a_record_or_the_api(bluffhouse, discord_server, monkeypatch):
    written = {}

    def run(words):
        ran = bluffhouse(*words.split())
        written[f"{len(written)}: {words}"] = f"{ran.out}{ran.err}".encode()
        return ran

    with in_background(ModelServer(key=KEY)) as models, in_background(Store()) as store:
        settings = {
            "PROVIDER__LOCAL__URL": models.url,
            "ARCHIVE_ENDPOINT": store.url,
            "ARCHIVE_BUCKET": "games",
        }
        for name, value in {**KEYS, **settings, "LOG_LEVEL": "DEBUG"}.items():
            monkeypatch.setenv(name, value)
        assert run("models add local:alpha --id alpha").status == 0
        models.brain = indiscreet()
        assert "I was sent" in run("play spyfall --models alpha,house-easy --seed 1 --json").out
        for store.code in (KEYS["ARCHIVE_KEY_ID"], KEYS["ARCHIVE_SECRET_KEY"], "AccessDenied"):
            assert "the store answered" in run("archive sync").err
            run("doctor --json")
        run("models add local:beta")
        with serving() as bot:
            played = bot.start("alpha", "house-easy")
            bot.ending(played)
            models.key = "another"
            assert "refused the key" in str(bot.ending(bot.start("alpha", "house-easy")))
            assert "refused the key" in str(bot.call("/api/models", {"model": "local:gamma"}))
            for path in ("models", "games", f"games/{played}/logs", "analytics/models?game=spyfall"):
                bot.call(f"/api/{path}")
            wait_for(lambda: "the store answered" in bot.log.read_text())
        assert "refused the key" in run("tournament spyfall --games 2 --models alpha,house-easy").err
        assert "rejected DISCORD_TOKEN" in run("serve").err
        store.code = None
        for words in (
            "archive sync",
            "report --out report",
            f"replay {played} --html replay.html",
            "backup all.zip",
        ):
            assert run(words).status == 0
        run("doctor")

    with ZipFile("all.zip") as bundle:
        bundle.extractall("unzipped")
    written |= {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    written |= {"the API": "".join(bot.answers).encode(), "the bucket": b"".join(store.objects)}
    assert played.encode() in written["the bucket"]
    starts = [key[:11].encode() for key in (*KEYS.values(), API_KEY)]
    assert [(where, start) for where, raw in written.items() for start in starts if start in raw] == []
