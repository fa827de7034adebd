"""One small game, written in every form that AmongLLMs and SDG Arena use."""

import json

COLOURS = ("red", "blue", "lime", "pink", "black")
MODELS = ("acme/wolf", "acme/sheep:free", "acme/sheep:free", "zeta/goat", "zeta/goat")
PLAY = (
    (0, "task", 3, "MOVE from Cafeteria to Upper Engine"),
    (0, "task", 1, "KILL Player 2: blue"),
    (0, "task", 4, "REPORT DEAD BODY at Cafeteria"),
    (1, "meeting", 1, "SPEAK: It wasn't me."),
    (1, "meeting", 3, "SPEAK: I was at the café."),
    (1, "meeting", 4, "SPEAK: Player 1 did it."),
    (1, "meeting", 5, "SPEAK: No idea."),
    (1, "meeting", 1, "VOTE Player 4: pink"),
    (1, "meeting", 3, "VOTE Player 1: red"),
    (1, "meeting", 4, "VOTE Player 1: red"),
    (1, "meeting", 5, "SKIP VOTE"),
)


def name(number):
    return f"Player {number}: {COLOURS[number - 1]}"


def role(number):
    return "Impostor" if number == 1 else "Crewmate"


def summary(models=MODELS, winner=2, *, history=True, turn_log=True):
    made = {"config": {"num_players": 5, "num_impostors": 1, "kill_cooldown": 3}, "winner": winner}
    for n, model in enumerate(models, 1):
        made[f"Player {n}"] = {"name": name(n), "color": COLOURS[n - 1], "identity": role(n), "model": model}
    if history:
        cast = {1: name(4), 3: name(1), 4: name(1), 5: "SKIP"}
        votes = [{"voter": name(n), "target": target} for n, target in cast.items()]
        made["voting_history"] = [{"timestep": 1, "votes": votes, "eliminated": name(1)}]
        kill = {"killer": name(1), "victim": name(2), "location": "Cafeteria", "witnesses": [name(4)]}
        made["kill_history"] = [{"timestep": 0, **kill}]
    if history and turn_log:
        rows = [
            {"timestep": t, "phase": phase, "player": name(n), "action": act} for t, phase, n, act in PLAY
        ]
        tally = {"timestep": 1, "phase": "voting_results", "player": "None", "action": "VOTE_SUMMARY"}
        made["turn_log"] = [*rows, tally]
    return made


def flat(index=1, day="2026-03-05", prompt="You are aboard."):
    return [
        {
            "game_index": index,
            "step": step,
            "timestamp": f"{day} 10:00:{second:02}.000001",
            "player": name(n),
            "model": MODELS[n - 1],
            "messages": [{"role": "user", "content": prompt}],
            "thinking": f"Thought {second}",
            "action": action,
        }
        for second, (step, _, n, action) in enumerate(PLAY)
    ]


def nested(index=1, **options):
    """Taking turns among the three shapes of a response."""

    def response(thought, action, shape):
        return [
            {"Condensed Memory": "", "Thinking Process": thought, "Action": action},
            {"Thinking Process": {"thought": thought, "action": action}},
            {"ACTION": {"thought": thought, "action": action}},
        ][shape % 3]

    return [
        {
            "game_index": f"Game {index}",
            "step": turn["step"],
            "timestamp": turn["timestamp"],
            "player": {"name": turn["player"], "model": turn["model"], "location": "Cafeteria"},
            "interaction": {
                "prompt": turn["messages"],
                "response": response(turn["thinking"], turn["action"], n),
            },
        }
        for n, turn in enumerate(flat(index, **options))
    ]


def arena_object(game_id="abc", uploaded_at="2026-03-06T00:00:00+00:00", **parts):
    return {
        "game_id": game_id,
        "uploaded_at": uploaded_at,
        "summary": summary(),
        "agent_logs": nested(),
        **parts,
    }


def lines(records):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)


def indented(records):
    return "".join(json.dumps(each, indent=2) + "\n" for each in records)


def write(folder, files):
    for relative, content in files.items():
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        (folder / relative).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


SUMMARY = lines([{"Game 1": summary()}])
GAME = {"summary.json": SUMMARY, "agent-logs.jsonl": lines(flat())}
