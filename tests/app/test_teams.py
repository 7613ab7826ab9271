"""Survival in teams, in the app and in the lobby."""

import pygame
from lobbies import Guest, eventually

from playfield.app.lobby.match import MatchPage


def test_a_team_plays_on_without_its_person_and_the_card_gives_its_place(me):
    me.click("Start", "Survival", "Rules <")
    me.check_layout()
    # A
    me.press(pygame.K_RETURN)
    assert "Be the last team alive" in me.read()
    # B
    me.press(pygame.K_RETURN)
    assert "Alive in team 1: 4" in me.read()
    # C
    with me.hurrying():
        while me.page.local_match.waited_for:
            me.press(pygame.K_UP)
        assert me.match.playing[0] and not me.scene.result()
        me.until(me.scene.result)
    place = 4 - 3 * me.match.report(0)["score"]
    # D
    assert f"(team 1): place {place:.2g} of 4" in me.scene.result().detail


def test_people_join_teams_in_the_lobby(me):
    me.click("Create lobby", "Game <")
    while "Closing zone" not in me.read():
        me.click("Game <")
    me.click("Rules <")
    me.check_layout()
    me.click("Create")
    eventually(lambda: me.wait() or me.find("Ready"))
    guest = Guest(me.page.visit.host.code, max_queue=None).enter("Bo", role="team-2")
    try:
        me.click("Team-3")
        eventually(lambda: me.wait() or me.page.visit.me.role == "team-3")
        # E
        me.check_layout()
        me.click("Ready")
        eventually(lambda: me.wait() or me.page.visit.me.ready)
        me.click("Start")
        eventually(lambda: me.wait() or isinstance(me.page, MatchPage))
        # F
        assert (guest.until("begin")["seat"], me.scene.view["seat"]) == (4, 8)
    finally:
        guest.vanish()
