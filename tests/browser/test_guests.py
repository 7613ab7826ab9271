"""Guests of a lobby who close their tabs, and come back in a private window."""

import contextlib

from lobbies import Guest, open_lobby

from playfield.app.lobby.guest_link import GuestLink


def test_a_closed_tab_holds_nobody_up_and_its_seat_is_found_from_a_new_window(open_tab):
    def join(name):
        tab = open_tab(link.url)
        tab.until_shown()
        tab.until(lambda: tab.meter("state.typing"))
        tab.page.keyboard.type(name)
        tab.page.keyboard.press("Enter")
        return tab

    def seen(lobby):
        return [(it["name"], it.get("away", False)) for it in lobby["members"]]

    heroes = [{"x": 0, "y": 0, "health": 1000}, {"x": 15, "y": 15}]
    host = open_lobby("survival", {"heroes": heroes}, players=2, turn_seconds=3600)
    with contextlib.closing(host), GuestLink(host, 0) as link:
        other, tab = Guest(host.code, max_queue=None).enter("Bo"), join("Ada")
        tab.until(lambda: host.room.playing or tab.page.keyboard.press("Enter", delay=200))
        tab.context.close()
        other.until("lobby", lambda it: ("Ada", True) in seen(it))
        other.say("act", step=0, agent="scripted")
        other.play_out(steps=3)
        join("Ada")
        other.until("lobby", lambda it: ("Ada", False) in seen(it))
        other.vanish()
