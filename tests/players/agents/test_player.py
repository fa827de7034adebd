import asyncio
import json
from itertools import count

import pytest

from bot.arena import starting
from bot.arena.starting import MatchRequest
from bot.players.agents.allowance import Allowance
from bot.players.agents.player import AgentPlayer, Entrant
from bot.players.agents.submission import Submission, copy_in
from games.core import Cause, Choice, Missed, Played, Setup, visible
from games.spyfall.moves import Abstain, Accuse, Answer, Ask
from storage import matches
from storage.matches import Status
from tests.arena.arenas import open_arena, play, until
from tests.model_server import ModelServer, OpenMeter, error, hang
from tests.players.agents.teams import enrol, write_team

TELLS_ALL = """
async def accuse_player(self):
    print(json.dumps(self.heard), end="")
"""


class Table:
    """A five-seat match, in which the test plays every seat but the first asker's."""

    def __init__(self, arena, folder, seconds=30, spy=False):
        deals = (
            arena.game("spyfall").start(Setup(seed=seed, size=5, options={"rounds": 9})) for seed in count()
        )
        self.match = next(match for match in deals if (match.deal.first == match.deal.spy) == spy)
        self.seat, self.notes, self._told = self.match.deal.first, [], 0
        submission = Submission(arena.settings.data_dir / "copy", trusted=True)
        copy_in(folder, submission, arena.settings.data_dir)
        allowance = Allowance(arena.language, OpenMeter())
        self.player = AgentPlayer(
            Entrant(submission, "Owls", seconds), arena.launcher, allowance, 1, self.notes.append
        )

    async def __aenter__(self):
        await self.player.start()
        return self

    async def __aexit__(self, *_):
        await self.player.close()

    async def turn(self, seconds=60):
        """Play up to the agent's next decision, and give its move or why it had none."""
        while other := next((each for each in self.match.due() if each.seat != self.seat), None):
            self._play(other, Choice(self._move(other)))
        self.player.observe(visible(self.match.events[self._told :], self.seat))
        self._told, decision = len(self.match.events), self.match.decision(self.seat)
        answer = await self.player.decide(decision, seconds)
        self._play(decision, answer)
        return getattr(answer, "move", answer)

    def printed(self):
        return json.loads([note.detail for note in self.notes if not note.problem][-1])

    def _move(self, decision):
        offer = decision.offers[0]
        if offer.move is Ask:
            target = next(name for name in offer.choices["target"] if name != self.seat)
            return Ask(target=target, question=f"Q{self.match.round}")
        if offer.move is Answer:
            return Answer(answer=f"A{self.match.round}")
        return Accuse(target=self.seat) if decision.seat == self.match.asker else Abstain()

    def _play(self, decision, answer):
        where = {"at": 0, "seat": decision.seat, "decision": decision.id}
        if isinstance(answer, Cause):
            self.match.apply(Missed(**where, cause=answer))
        else:
            self.match.apply(Played(**where, move=answer.move.name, arguments=answer.move.model_dump()))


async def test_an_agent_hears_everything_in_order_under_its_own_numbering(arena, tmp_path):
    async with Table(arena, write_team(tmp_path / "team", TELLS_ALL)) as table:
        for _ in range(3):
            await table.turn()
    first, votes, second = table.printed()

    assert first == [0, "Why?", 1, "A1"]
    assert votes == [None, 0, None, None, None]
    assert (second[0], second[1], second[3]) == (1, "Q2", "A2")
    assert second[2] in (2, 3, 4)


MISBEHAVIOUR = {
    "raise KeyError('oops')": (Cause.INVALID, "raised KeyError: 'oops' (submission.py, line"),
    "sys.exit(3)": (Cause.INVALID, "raised SystemExit"),
    "os._exit(3)": (Cause.INVALID, "ended its process"),
    "time.sleep(20)": (Cause.TIMEOUT, "took over 1.5 s"),
    "[(print('x' * 9999), time.sleep(0.002)) for _ in range(10_000)]": (Cause.TIMEOUT, "took over 1.5 s"),
    "self.nlp.line._out.write(b'x' * 2_000_000)": (Cause.INVALID, "wrote to the arena's line"),
    "self.nlp.line._out.write(b'[' * 99_000 + b'\\n')": (Cause.INVALID, "wrote to the arena's line"),
    "[self.nlp.line.exchange(kind='embed', texts=['a' * 99_000]) for _ in range(20)]": (
        Cause.INVALID,
        "flooded",
    ),
    "return 0": (Cause.INVALID, "returned 0, but must return a player from 1 to 4, or None"),
    "return 5": (Cause.INVALID, "returned 5,"),
    "return '2'": (Cause.INVALID, "returned '2',"),
    "return Location.BANK": (Cause.INVALID, "returned Bank,"),
    "return object()": (Cause.INVALID, "returned <object"),
}


@pytest.mark.parametrize("deed", MISBEHAVIOUR)
async def test_misbehaviour_costs_one_move_and_the_agent_keeps_its_history(arena, tmp_path, deed):
    methods = TELLS_ALL + f"    if self.round == 2:\n        {deed}"
    cause, problem = MISBEHAVIOUR[deed]
    seconds = 1.5 if cause is Cause.TIMEOUT else 30
    async with Table(arena, write_team(tmp_path / "team", methods), seconds) as table:
        moves = [await table.turn() for _ in range(4)]

    assert moves[1:] == [Abstain(), cause, Abstain()]
    assert [note.problem[: len(problem)] for note in table.notes if note.problem] == [problem]
    assert [heard[3] for heard in table.printed()[::2]] == ["A1", "A2", "A3"]


async def test_a_crash_while_listening_costs_the_next_move_only(arena, tmp_path):
    methods = "async def analyze_voting(self, votes):\n    if len(self.heard) == 1: os._exit(1)"
    async with Table(arena, write_team(tmp_path / "team", methods)) as table:
        assert [await table.turn() for _ in range(4)][1:] == [Abstain(), Cause.INVALID, Abstain()]


async def test_a_method_that_hung_twice_is_not_waited_for_again(arena, tmp_path):
    methods = "async def accuse_player(self):\n    await asyncio.sleep(20)"
    async with Table(arena, write_team(tmp_path / "team", methods), seconds=1) as table:
        assert [await table.turn() for _ in range(5)][1:] == [Cause.TIMEOUT] * 4
    assert len(table.notes) == 2


async def test_numpy_values_long_texts_and_heavy_printing_are_taken(arena, tmp_path):
    methods = """
    async def ask_question(self):
        print("x" * 5_000_000)
        os.write(1, b"noise\\n" * 10_000)
        return np.int64(2), np.str_("Why\\nso \\ud800" + "long" * 100_000)
    async def guess_location(self):
        return self.location or list(Location)[np.int8(1)]
    """
    async with Table(arena, write_team(tmp_path / "t", methods, top="import numpy as np"), spy=True) as table:
        ask, guess = await table.turn(), await table.turn()

    assert (ask.question[:12], len(ask.question), guess.location) == ("Why so ?long", 300, "Bank")
    assert [len(note.detail) for note in table.notes] == [4000]


async def test_asking_back_is_redirected_and_a_blank_answer_is_no_fault(arena, tmp_path):
    methods = """
    async def ask_question(self):
        return self.heard[-2][0] if self.heard else 1, "And you?"
    async def answer_question(self, question):
        return ""
    """
    await enrol(arena, write_team(tmp_path / "team", methods))
    record = await play(arena, models=["owls"], size=4, options={"rounds": 6})
    assert (record.ending, sum(seat.defaults for seat in record.seats)) == ("out-of-rounds", 0)


async def test_an_agent_that_never_starts_loses_its_moves_but_not_the_game(arena, tmp_path):
    methods = "def __init__(self, *a, **k):\n    super().__init__(*a, **k)\n    if self.in_play: os._exit(1)"
    await enrol(arena, write_team(tmp_path / "team", methods))
    record = await play(arena, models=["owls", *["house-easy"] * 3], options={"rounds": 2})
    [seat] = [each for each in record.seats if each.competitor == "owls"]

    assert (record.status, record.rated) == (Status.COMPLETED, True)
    assert seat.defaults == seat.tallies["decisions"] > 0


THINKS = """
async def analyze_response(self, *heard):
    self.heard.append(await self.nlp.prompt_llm([(LLMRole.USER, f"{heard} {random.random()}")]))
async def accuse_player(self):
    if self.n_players == 5 and self.round == 2: os._exit(1)
    print(json.dumps(self.heard[::2]))
"""


async def test_a_crashed_agent_gets_its_old_replies_without_paying_again(tmp_path):
    async with (
        ModelServer() as server,
        open_arena(tmp_path / "d", server, agent_model="local:alpha") as arena,
    ):
        await enrol(arena, write_team(tmp_path / "team", THINKS))
        record = await play(arena, models=["owls"], size=5, options={"rounds": 3})
        kept = await arena.db.read(lambda tx: tx.execute("SELECT count(*) FROM agent_replies").fetchone()[0])

    assert [seat.defaults for seat in record.seats] == [1] * 5
    assert (server.calls, record.total("calls"), kept) == (15, 15, 0)
    assert len({json.dumps(body) for body in server.requests}) == 15


async def test_a_match_resumes_after_a_restart_without_paying_again(tmp_path):
    async with ModelServer(faults=["Fine."] * 8 + [hang] * 4) as server:
        async with open_arena(tmp_path / "d", server, agent_model="local:alpha") as arena:
            await enrol(arena, write_team(tmp_path / "team", THINKS))
            request = MatchRequest(game="spyfall", models=["owls"], size=4, options={"rounds": 3})
            running = asyncio.create_task((await starting.start(arena, request)).run())
            await until(lambda: server.calls == 12)
            running.cancel()
            await asyncio.wait([running])
        async with open_arena(tmp_path / "d", server, agent_model="local:alpha") as arena:
            [orphan] = await starting.orphans(arena)
            await (await starting.resume(arena, orphan)).run()
            record = await arena.db.read(lambda tx: matches.find(tx, orphan.id))

    assert (record.ending, sum(seat.defaults for seat in record.seats)) == ("out-of-rounds", 0)
    assert server.calls == 16


async def test_waiting_for_a_provider_is_not_the_agents_fault(tmp_path):
    methods = "async def accuse_player(self):\n    await self.nlp.prompt_llm([(LLMRole.USER, 'Hi')])"
    async with (
        ModelServer(faults=[error(503, retry_after=30)]) as server,
        open_arena(tmp_path / "d", server, agent_model="local:alpha") as arena,
        Table(arena, write_team(tmp_path / "team", methods), seconds=1) as table,
    ):
        await arena.providers.connect("local")
        await table.turn()
        assert await table.turn(seconds=2) is Cause.OUTAGE
        assert table.notes == []


async def test_house_players_finish_a_game_whose_agents_reach_the_cap(tmp_path):
    settings = {"agent_model": "local:alpha", "daily_cap_usd": 0}
    async with ModelServer() as server, open_arena(tmp_path / "d", server, **settings) as arena:
        await enrol(arena, write_team(tmp_path / "team", THINKS))
        record = await play(arena, models=["owls", "house-easy"], size=4, options={"rounds": 2})

    assert (record.status, record.rated, server.calls) == (Status.COMPLETED, False, 0)
