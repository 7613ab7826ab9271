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

    def __init__(self, view):
        self.width, self.height = view["width"], view["height"]
        self.heroes = [{**hero, "doses": []} for hero in view["heroes"]]
        self.food = {(c["x"], c["y"]): (c["kind"], c["level"]) for c in view["consumables"]}
        self.order = sorted(range(len(self.heroes)), key=lambda seat: self.heroes[seat]["turn"])
        self.out = []  # groups of seats, as they died

    def living(self):
        return [seat for seat, hero in enumerate(self.heroes) if hero["alive"]]

    def play_round(self, actions, zone=None):
        for seat in self.order:
            if self.heroes[seat]["alive"] and len(self.living()) > 1:
                before = self.living()
                self.take_turn(self.heroes[seat], *MOVES[actions[seat]], zone)
                self.out.append(set(before) - set(self.living()))

    def take_turn(self, hero, dx, dy, zone):
        x, y = hero["x"] + dx, hero["y"] + dy
        rivals = [h for h in self.heroes if h["alive"] and (h["x"], h["y"]) == (x, y)]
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
                mine, theirs = ((h["power"], h["health"]) for h in (hero, rival))
                hero["alive"], rival["alive"] = mine > theirs, theirs > mine
        if hero["alive"] and 0 <= x < self.width and 0 <= y < self.height:
            hero["x"], hero["y"] = x, y
            kind, level = self.food.pop((x, y), (None, 0))
            if kind in FOOD:
                health, power = FOOD[kind](level)
                hero["health"] += health
                hero["power"] += power
            elif kind:
                hero["doses"].append((kind, level))

    def scores(self):
        scores, place = [0.0] * len(self.heroes), 0
        for group in [*self.out, self.living()]:
            for seat in group:
                scores[seat] = (place + (len(group) - 1) / 2) / (len(self.heroes) - 1)
            place += len(group)
        return scores
