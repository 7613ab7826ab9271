"""Survival as its rules read, on plain dicts. It shares no code or number with the game."""

MOVES = [(0, -1), (-1, 0), (1, 0), (0, 1)]
FOOD = {
    "broccoli": lambda level: (2 * level, 0),
    "orange": lambda level: (level, level),
    "rice": lambda level: (0, 2 * level),
    "pizza": lambda level: (0, 13),
}


def legal(view, config):
    return [True] * 4


class Referee:
    """Follows one game from its first view."""

    def __init__(self, view, teams=0, percent=0):
        """Without `teams`, each hero is one. A teammate adds `percent` of its power to a fight."""
        size = len(view["heroes"]) // teams if teams else 1
        self.percent, self.team_count = percent, len(view["heroes"]) // size
        self.width, self.height = view["width"], view["height"]
        self.heroes = [
            {**hero, "doses": [], "team": seat // size} for seat, hero in enumerate(view["heroes"])
        ]
        self.food = {(c["x"], c["y"]): (c["kind"], c["level"]) for c in view["consumables"]}
        self.order = sorted(range(len(self.heroes)), key=lambda seat: self.heroes[seat]["turn"])
        self.out = []  # groups of teams, as they died

    def living(self):
        """The teams."""
        return {hero["team"] for hero in self.heroes if hero["alive"]}

    def power(self, hero, x, y):
        mates = [
            h for h in self.heroes if h["alive"] and h is not hero and h["team"] == hero["team"]
        ]
        near = [h["power"] for h in mates if abs(h["x"] - x) + abs(h["y"] - y) == 1]
        return hero["power"] + sum(near) * self.percent // 100

    def play_round(self, actions, zone=None):
        for seat in self.order:
            if self.heroes[seat]["alive"] and len(self.living()) > 1:
                before = self.living()
                self.take_turn(self.heroes[seat], *MOVES[actions[seat]], zone)
                self.out.append(before - self.living())

    def take_turn(self, hero, dx, dy, zone):
        x, y = hero["x"] + dx, hero["y"] + dy
        there = [h for h in self.heroes if h["alive"] and (h["x"], h["y"]) == (x, y)]
        rivals = [h for h in there if h["team"] != hero["team"]]
        for one in [hero, *rivals]:
            for kind, _ in one["doses"]:
                one["health"] -= 20 * (kind == "mushroom")
                one["power"] = max(0, one["power"] - 15 * (kind == "beer"))
            one["doses"] = [(kind, turns - 1) for kind, turns in one["doses"] if turns > 1]
            one["alive"] = one["health"] >= 0
        if zone and hero["alive"]:
            outside = max(abs(hero["x"] - zone["x"]), abs(hero["y"] - zone["y"])) > zone["radius"]
            hero["health"] -= zone["drain"] * outside
            hero["alive"] = hero["health"] >= 0
        for rival in rivals:
            if hero["alive"] and rival["alive"]:
                mine, theirs = ((self.power(h, x, y), h["health"]) for h in (hero, rival))
                hero["alive"], rival["alive"] = mine > theirs, theirs > mine
        if hero["alive"] and there == rivals and 0 <= x < self.width and 0 <= y < self.height:
            hero["x"], hero["y"] = x, y
            kind, level = self.food.pop((x, y), (None, 0))
            if kind in FOOD:
                health, power = FOOD[kind](level)
                hero["health"] += health
                hero["power"] += power
            elif kind:
                hero["doses"].append((kind, level))

    def scores(self):
        scores, place = {}, 0
        for group in [*self.out, self.living()]:
            for team in group:
                scores[team] = (place + (len(group) - 1) / 2) / (self.team_count - 1)
            place += len(group)
        return [scores[hero["team"]] for hero in self.heroes]
