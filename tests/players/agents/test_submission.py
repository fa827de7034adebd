import os
import zipfile

import pytest

from assets.agents.seat_host.data import Location, redaction_dict
from assets.agents.seat_host.util import redact
from bot.arena import agents
from bot.arena.agents import Handin
from bot.players.agents import sandbox, submission
from games.core import Refusal
from tests.arena.arenas import play
from tests.players.agents.teams import enrol, write_team


def copies(arena):
    return list((arena.settings.data_dir / "agents").glob("*/code"))


def test_the_competitions_locations_are_the_games(arena):
    assert tuple(place.value for place in Location) == arena.game("spyfall").locations
    assert all(place.name == place.value.upper().replace(" ", "_") for place in redaction_dict)
    assert redact("A day SPA, with a Sauna", Location.DAY_SPA) == "A <REDACTED>, with a <REDACTED>"
    assert redact("the bank", Location.BANK, r"\1") == r"the \1"


async def test_a_submission_has_its_modules_data_files_and_event_loops(arena, tmp_path):
    top = """
    import pandas as pd
    from data import *
    import games, storage
    asyncio.run(asyncio.sleep(0))
    assert games.OURS + storage.OURS == 3
    """
    methods = """
    def __init__(self, *given, nlp):
        super().__init__(*given, nlp)
        self.bank = pd.read_csv("bank.csv")
        self.bank.to_pickle("cache.pkl")
        self.vector = asyncio.get_event_loop().run_until_complete(nlp.get_embeddings("warm up"))
    async def answer_question(self, question):
        replies = await asyncio.gather(*(self.nlp.prompt_llm([(LLMRole.USER, question)], 9) for _ in "ab"))
        assert "stand-in" in replies[1] and self.vector.shape == (768,)
        return self.bank.sample().iloc[0]["answer"]
    """
    files = {"games.py": "OURS = 1", "storage.py": "OURS = 2", "bank.csv": "answer\n" + "Yes.\n" * 60_000}
    await enrol(arena, write_team(tmp_path / "team", methods, top=top, **files, **{"nlp.py": "import torch"}))
    record = await play(arena, models=["owls"], size=4, options={"rounds": 2})
    assert (record.ending, sum(seat.defaults for seat in record.seats)) == ("out-of-rounds", 0)


async def test_a_submission_may_import_as_teams_do(arena, tmp_path):
    top = """
    from util import *
    from nlp import *
    from nlp import BERTTogether, Llama
    from .words import HOOT
    from . import words
    assert math.floor(np.ones(1)[0]) == HOOT == words.HOOT and Counter("aa")["a"] == 2
    assert count_votes([1, 1, 2, 3, None, None, None], 7) == 1
    assert count_votes([1, 1, None, None], 4) is count_votes([1, 1, 2, 2], 4) is None
    assert asyncio.run(BERTTogether().get_embeddings("hoot")).any()
    assert NLPProxy().get_remaining_tokens() == 999
    assert relative_path_decorator(Plain) is Plain
    """
    write_team(tmp_path / "unzipped" / "team", top=top, **{"words.py": "HOOT = 1"})
    (tmp_path / "unzipped" / "__MACOSX").mkdir()
    assert (await enrol(arena, tmp_path / "unzipped")).id == "owls"


async def test_our_packages_are_hidden_when_installed_beside_numpy(arena, tmp_path, monkeypatch):
    installed = tmp_path / "site-packages"
    (installed / "assets" / "agents" / "seat_host").mkdir(parents=True)
    for package in ("assets", "bot"):
        (installed / package).mkdir(exist_ok=True)
        (installed / package / "__init__.py").touch()
    monkeypatch.setattr(sandbox, "_libraries", lambda submission: [submission.libraries, installed])
    files = {"assets/words.py": "HOOT = 1"}

    await enrol(arena, write_team(tmp_path / "team", top="from assets.words import HOOT", **files))
    with pytest.raises(Refusal, match="No module named 'bot'"):
        await enrol(arena, write_team(tmp_path / "other", top="import bot"))


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ({"top": "from data import LINES", "data.py": "LINES = []"}, "'LINES' from 'data';.*your data.py"),
        ({"top": "from nlp import Llama; Llama()"}, "Llama is part of the original runner"),
        (
            {"methods": "async def answer_question(self, q): return self.nlp.prompt_llm([('user', q)])"},
            "prompt_llm that lacks its await",
        ),
        ({"top": "def broken(:"}, r"Importing submission.py raised SyntaxError.*line \d+"),
        ({"top": "import no_such_library"}, "no_such_library.*--install"),
        ({"top": "raise MemoryError"}, "MemoryError.*AGENT_MEMORY_MB"),
        ({"top": "os._exit(0)"}, "Importing submission.py ended its process"),
        ({"submission.py": "x = 1"}, "registers no agent"),
        ({"top": "register_agent('Larks')(Plain)"}, "--team: Larks, Owls"),
        ({"top": "class Plain(Agent): pass"}, "Team lacks __init__, accuse_player"),
        (
            {"methods": "async def guess_location(self): return 'Bank'"},
            "spy.*'Bank', but must return a Location",
        ),
        ({"methods": "async def ask_question(self): return 4, 'Hi'"}, r"4 players.*\(4, 'Hi'\).*1 to 3"),
        (
            {"methods": "async def answer_question(self, q): return self.location.value"},
            "spy.*AttributeError",
        ),
        ({"name": " "}, "name must have 1 to 60"),
    ],
)
async def test_a_bad_submission_is_refused_with_its_fault(arena, tmp_path, written, complaint):
    with pytest.raises(Refusal, match=complaint):
        await enrol(arena, write_team(tmp_path / "team", **written))
    assert (await agents.listed(arena), copies(arena)) == ([], [])


async def test_the_copy_leaves_out_keys_and_ignores_later_edits(arena, tmp_path):
    folder = write_team(tmp_path / "team", **{".env": "KEY=theirs"})
    (folder / "twin.py").symlink_to("submission.py")
    await enrol(arena, folder)
    (folder / "submission.py").write_text("broken(")

    assert sorted(path.name for path in copies(arena)[0].iterdir()) == ["submission.py", "twin.py"]
    record = await play(arena, models=["owls"], size=4, options={"rounds": 1})
    assert sum(seat.defaults for seat in record.seats) == 0


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (
            lambda team: (team / "words").symlink_to(team.parent / "outside"),
            "words is a link that leads outside",
        ),
        (lambda team: (team / "words").symlink_to(".env"), "words is a link that leads outside"),
        (lambda team: (team / "loop").symlink_to("."), "link that loops"),
        (lambda team: os.mkfifo(team / "pipe"), "pipe is not an ordinary file"),
        (
            lambda team: os.truncate(team / "words.txt", 201_000_000),
            "over the limit of 2,000 files or 200 MB",
        ),
        (lambda team: (team / "submission.py").unlink(), "has no submission.py"),
        (lambda team: (team / "submission.py").rename(team / "owls.py"), "It has: owls.py"),
    ],
)
async def test_a_folder_that_is_not_plain_and_small_is_refused(arena, tmp_path, spoil, complaint):
    (tmp_path / "outside").write_text("made for this test")
    spoil(folder := write_team(tmp_path / "team", **{"words.txt": "", ".env": ""}))
    with pytest.raises(Refusal, match=complaint):
        await enrol(arena, folder)


async def test_with_no_sandbox_only_a_trusted_agent_runs_and_has_no_keys(arena, tmp_path, monkeypatch):
    for module in ("bot.arena.agents", "bot.arena.entrants", sandbox.__name__):
        monkeypatch.setattr(f"{module}.find_sandbox", lambda: "the sandbox needs Linux")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-for-this-test")
    top = "import importlib.util as u\nassert 'OPENAI_API_KEY' not in os.environ and 'bot' not in sys.modules"
    folder = write_team(tmp_path / "team", top=top)

    with pytest.raises(Refusal, match=r"no sandbox here: the sandbox needs Linux.*--trusted"):
        await agents.add(arena, Handin(folder))
    await enrol(arena, folder)
    record = await play(arena, models=["owls"], size=4, options={"rounds": 1})
    assert (record.ending, sum(seat.defaults for seat in record.seats)) == ("out-of-rounds", 0)


async def test_install_takes_wheels_and_nothing_else(arena, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "owlish-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("owlish.py", "HOOT = 1")
        wheel.writestr("owlish-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: owlish\nVersion: 1.0\n")
        wheel.writestr("owlish-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("owlish-1.0.dist-info/RECORD", "")
    (tmp_path / "sourcey-1.0.tar.gz").write_text("never opened")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    folder = write_team(tmp_path / "team", top="from owlish import HOOT")
    handin = Handin(folder, install=True, trusted=True)

    (folder / "requirements.txt").write_text("sourcey")
    with pytest.raises(Refusal, match=r"from wheels.*sourcey"):
        await agents.add(arena, handin)
    (folder / "requirements.txt").write_text("# Ours\r\nowlish >= 1  # hoots\r\n", encoding="utf-16")
    assert (await agents.add(arena, handin)).id == "owls"


@pytest.mark.parametrize(
    "line", ["-e .", "--no-binary :all:", "./ours", "owlish @ file:///ours", "-r more.txt"]
)
def test_requirements_name_only_packages(puppet_code, line):
    (puppet_code.code / "requirements.txt").write_text(f"numpy\n{line}")
    with pytest.raises(Refusal, match="line 2: give a package's name"):
        submission.install(puppet_code)
