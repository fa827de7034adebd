"""Made-up tables: people who chat in bursts, each in their own way, and bots with one habit each."""

import random

from bot.forensics.transcript import Line, Transcript, Vote

NAMES = ["Arlo", "Bea", "Cleo", "Dex", "Esme", "Finn"]
BOT = "Dex"
SHORT = ["lol", "what", "no way", "hm", "ok", "not me", "why", "wait", "yeah", "{} is sus", "{}?", "vote {}"]
WORDS = (  # noqa: SIM905
    "i you that was just so got here pizza cat work late said who did think know really then again still "
    "typing never first last round game same dog tea rain bus maybe someone haha too like my has one out"
).split()


def chatter(rng, other, length=4):
    if rng.random() < 0.35:
        return rng.choice(SHORT).format(other)
    return " ".join(rng.choices(WORDS, k=1 + int(rng.expovariate(1 / length))))


def wordy(rng, other):
    return " ".join(rng.choices(WORDS, k=rng.randint(14, 30)))


def repetitive(rng, other):
    return rng.choice(["not sure about {}", "not sure about {} tbh", "not sure"]).format(other)


def polite(rng, other):
    courtesy = rng.choice(["thanks", "sorry", "please", "good point", "fair point", "appreciate it"])
    return f"{chatter(rng, other, 2)} {courtesy}"


def table(seed, says=None, every=None, bots=(BOT,)):
    """Three rounds. Bots write with `says` and post every `every` seconds, and are otherwise people."""
    rng = random.Random(seed)
    entries = []
    for name in NAMES:
        length, gap = 4 * rng.lognormvariate(0, 0.3), 22 * rng.lognormvariate(0, 0.4)
        others = [other for other in NAMES if other != name]
        for number in (1, 2, 3):
            start = at = number * 130
            while True:
                regular = every and name in bots
                at += every + rng.uniform(-1, 1) if regular else 2 + rng.expovariate(1 / gap)
                if at > start + 120:
                    break
                other = rng.choice(others)
                text = says(rng, other) if says and name in bots else chatter(rng, other, length)
                entries.append(Line(round=number, at=at, speaker=name, text=text))
            at = start + rng.uniform(60, 120)
            entries.append(Vote(round=number, at=at, speaker=name, target=rng.choice(others)))
    return Transcript(tuple(sorted(entries, key=lambda entry: entry.at)))


def script(*rows):
    """A transcript from (round, at, speaker, text) rows, where the text "->Bea" is a vote against Bea."""
    return Transcript(
        tuple(
            Vote(round=number, at=at, speaker=speaker, target=text[2:])
            if text.startswith("->")
            else Line(round=number, at=at, speaker=speaker, text=text)
            for number, at, speaker, text in rows
        )
    )
