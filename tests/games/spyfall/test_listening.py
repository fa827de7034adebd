import pytest

from games.spyfall.listening import Reply


def test_every_location_has_something_to_say_on_every_topic(game):
    for name, topic in game.listener.lore.topics.items():
        covered = {place for trait in topic.traits.values() for place in trait.places}
        assert covered == (set(game.locations) if topic.questions else set()), name


def test_no_stock_line_is_used_twice_or_names_a_location(game):
    lore = game.listener.lore
    lines = [*lore.shrugs, *lore.agreements, *lore.denials]
    for topic in lore.topics.values():
        lines += [*topic.questions, *topic.vague, *(line for t in topic.traits.values() for line in t.lines)]
    assert len(lines) == len(set(lines))
    assert not [line for line in lines for name in game.locations if name.lower() in line.lower()]


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("whats the weather like", "temperature"),
        ("is it hot", "temperature"),
        ("what r u wearing lol", "clothes"),
        ("u like it here?", "mood"),
        ("would you bring your kids here", "children"),
        ("Would you bring a date here?", "romance"),
        ("how’d you get here today", "arrival"),
        ("WHAT TIME DO YOU USUALLY GET HERE", "hours"),
        ("do you need a ticket", "admission"),
        ("Did you go to school for this?", "skills"),
        ("what's your favorite thing to do here", "highlight"),
        ("Good point about the noise, Bea. Gus, what footwear suits this place?", "clothes"),
        ("are you the spy??", "suspicion"),
        ("are we on a submarine?", "whereabouts"),
    ],
)
def test_questions_as_people_type_them_find_their_topic(game, question, topic):
    assert game.listener.question(question).topic is game.listener.lore.topics[topic]


@pytest.mark.parametrize(
    ("question", "answer", "fits", "misfits"),
    [
        ("how's the weather", "absolutely freezing", "Polar Station", "Beach"),
        ("is it cold here?", "yeah", "Polar Station", "Beach"),
        ("is it cold here?", "nope", "Beach", "Polar Station"),
        ("is it warm?", "no, it's freezing", "Polar Station", "Beach"),
        ("how's the weather", "not cold at all, really hot", "Beach", "Polar Station"),
        ("what did you bring", "just some towels lol", "Beach", "Bank"),
        ("hm?", "The waves keep me up.", "Pirate Ship", "Casino"),
        ("is there sand", "yep", "Beach", "Bank"),
    ],
)
def test_free_text_answers_point_to_locations(game, question, answer, fits, misfits):
    [clue] = game.listener.reply(game.listener.question(question), answer).clues
    assert fits in clue.places
    assert misfits not in clue.places


@pytest.mark.parametrize("text", ["🙂", "???", "こんにちは", "purple monkey dishwasher", "I have a plan"])
def test_words_that_match_nothing_are_no_evidence(game, text):
    question = game.listener.question(text)
    assert (question.topic, question.clues) == (None, ())
    assert game.listener.reply(question, text) == Reply()


def test_a_dodge_is_heard_as_one(game):
    assert game.listener.reply(game.listener.question("is it loud"), "no idea tbh") == Reply(evasive=True)
