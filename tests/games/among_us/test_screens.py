from games.core import Token
from tests.games.among_us.staging import GAME, GARBAGE, eject, panel, play, send, staged, turn, witnessed_kill


def lines(screen, title):
    return next((section.lines for section in screen.sections if section.title == title), ())


def test_the_panel_shows_the_room_the_company_and_numbered_routes():
    match = staged()
    turn(match, Green=("task", GARBAGE.label))
    turn(match, Green=("go", "Admin"), Pink=("go", "Admin"))
    screen = panel(match, "Green")
    assert screen.summary == "Tick 3 of 50. You are in Admin, with Pink. Choose a move."
    assert lines(screen, "Your tasks") == (
        "1. Swipe Card (Admin): here",
        "2. Empty Garbage (Cafeteria): next door (half done)",
        "3. Start Reactor (Reactor): 3 ticks, via Storage and Lower Engine (long)",
    )
    assert [route[-1] for route in screen.scene.routes] == ["Admin", "Cafeteria", "Reactor"]
    assert screen.scene.tokens == (Token("Green", "Admin", "you"), Token("Pink", "Admin"))
    assert screen.scene.secret_paths == ()


def test_the_panel_confirms_an_order_at_once_and_drops_it_when_done():
    match = staged()
    play(match, "Green", "go", room="Admin")
    assert panel(match, "Green").summary.endswith("Your order: go to Admin.")
    turn(match)
    assert panel(match, "Green").summary.endswith("Choose a move.")


def test_an_impostor_sees_vents_its_partner_and_the_cooldown():
    screen = panel(staged(cooldown=3), "Red")
    assert len(screen.scene.secret_paths) == 8
    assert Token("Blue", "Cafeteria", "hostile") in screen.scene.tokens
    assert lines(screen, "Impostor") == ("Your partner is Blue.", "You can kill in 3 ticks.")


def test_news_lasts_a_tick_but_a_witnessed_kill_is_remembered():
    match = witnessed_kill()
    assert "Red kills Green in Admin." in lines(panel(match, "Pink"), "Just now")
    assert Token("Green", "Admin", "body") in panel(match, "Pink").scene.tokens
    assert panel(match, "Green").summary.startswith("Red killed you in Admin.")
    turn(match)
    assert "Red kills Green in Admin." not in lines(panel(match, "Pink"), "Just now")
    turn(match, Pink="report")
    screen = panel(match, "Pink")
    assert lines(screen, "Caught in the act") == ("Red killed Green in Admin.",)
    assert lines(screen, "Your rooms since the last meeting") == ("Cafeteria, Admin",)
    eject(match, "Red")
    assert panel(match, "Red").summary.startswith("You were ejected.")
    assert lines(panel(match, "Pink"), "Caught in the act") == ()


def test_scenes_show_every_tick_with_nothing_hidden():
    scenes = GAME.scenes(witnessed_kill().events)
    assert [scene.caption for scene in scenes] == ["Tick 1", "Tick 2", "Tick 3"]
    assert {Token("Red", "Admin", "hostile"), Token("Green", "Admin", "body")} <= set(scenes[-1].tokens)
    assert len(scenes[-1].tokens) == 7


def test_the_first_ticks_say_what_a_tick_is_and_what_each_side_is_to_do():
    match = staged()
    assert "Finish your tasks" in lines(panel(match, "Green"), "How to play")[0]
    assert "Fake tasks" in lines(panel(match, "Red"), "How to play")[0]
    for _ in range(3):
        assert "A tick is one turn" in lines(panel(match, "Green"), "How to play")[1]
        turn(match)
    assert lines(panel(match, "Green"), "How to play") == ()


def test_an_impostor_is_told_whether_a_kill_would_be_seen():
    match = staged()
    assert "nobody would see" in lines(panel(match, "Red"), "Impostor")[-1]
    send(match, Red="Admin", Green="Admin")
    assert lines(panel(match, "Red"), "Impostor")[-1] == "Your kill is ready."
    send(match, Pink="Admin")
    assert lines(panel(match, "Red"), "Impostor")[-1] == "A witness would see you."


def test_an_impostor_is_told_when_a_partners_kill_took_the_cooldown():
    match = staged(cooldown=1)
    send(match, Red="Admin", Green="Admin")
    turn(match, Red=("kill", "Green"))
    assert "partner has just killed" in lines(panel(match, "Blue"), "Impostor")[-1]
    assert lines(panel(match, "Red"), "Impostor")[-1] == "You can kill in 1 tick."
    turn(match)
    assert "just killed" not in str(panel(match, "Blue"))


def test_the_news_comes_last_beside_the_moves_and_repeats_no_opening_notice():
    last = panel(staged(), "Red").sections[-1]
    assert last.title == "Just now"
    assert [line.partition(":")[0] for line in last.lines] == ["Tick 1, Cafeteria"]
