import networkx as nx

WIDTH, HEIGHT = 12, 8
STEPS = {"up": (0, -1), "left": (-1, 0), "right": (1, 0), "down": (0, 1)}
ON_GROUND = ("vanguard", "guard", "defender")


def cells_marked(view, marks):
    rows = enumerate(view["map"])
    return {(x, y) for y, row in rows for x, mark in enumerate(row) if mark in marks}


def steps_to_base(view, passable, closed=None):
    """For each cell that has a route, its length."""
    graph = nx.grid_2d_graph(WIDTH, HEIGHT).subgraph(cells_marked(view, passable) - {closed})
    return nx.multi_source_dijkstra_path_length(graph, cells_marked(view, "B"))


def vacant(view, mark):
    units = [one["unit"] for one in view["characters"] if one["unit"]]
    return cells_marked(view, mark) - {(unit["x"], unit["y"]) for unit in units}


def drawn_cells(drawing, unit):
    marks = {(x, y): m for y, row in enumerate(drawing.split()) for x, m in enumerate(row)}
    ((x0, y0),) = (at for at, mark in marks.items() if mark == "@")
    turn, here = complex(*STEPS[unit["facing"]]), complex(unit["x"], unit["y"])
    spots = (here + complex(x - x0, y - y0) * turn for (x, y), m in marks.items() if m != ".")
    return {(round(spot.real), round(spot.imag)) for spot in spots}


def barrier_sites(view, config, effect, unit):
    walkers = {(int(e["x"]), int(e["y"])) for e in view["enemies"] if not e["flying"]}
    starts = walkers | cells_marked(view, "S")
    near = drawn_cells(config.ranges[effect.area], unit) & vacant(view, ".")
    return {cell for cell in near if starts <= steps_to_base(view, ".SB", cell).keys()}


def footing(settings):
    return "." if settings.role in ON_GROUND else "^"


def can_be_picked(view, settings, one):
    return one["unit"] is not None or (
        one["returns_in"] == 0
        and settings.price <= view["currency"]
        and sum(other["unit"] is not None for other in view["characters"]) < view["limit"]
        and bool(vacant(view, footing(settings)))
    )


def legal(view, config):
    squad, stage = {one["key"]: one for one in view["characters"]}, view["order"]["stage"]
    commands, cells = {"wait" if stage == "character" else "cancel"}, set()
    if stage == "character":
        commands |= {
            k for k, one in squad.items() if can_be_picked(view, config.characters[k], one)
        }
    elif stage == "facing":
        commands |= set(STEPS)
    else:
        key = view["order"]["character"]
        settings, unit = config.characters[key], squad[key]["unit"]
        cells = vacant(view, footing(settings))
        if stage != "place":
            charged = unit["ready_in"] == 0 and not unit["active"]
            walls = [effect for effect in settings.ability.effects if effect.do == "barrier"]
            sites = barrier_sites(view, config, walls[0], unit) if charged and walls else set()
        if stage == "barrier":
            cells = sites
        elif stage == "task":
            commands |= (
                {"withdraw", "ability"} if charged and (sites or not walls) else {"withdraw"}
            )
            cells &= {(unit["x"] + dx, unit["y"] + dy) for dx, dy in STEPS.values()}
            cells = cells if view["currency"] >= config.currency.move else set()
    names = ["wait", "cancel", "ability", "withdraw", *STEPS, *config.characters]
    board = [(x, y) in cells for y in range(HEIGHT) for x in range(WIDTH)]
    return [name in commands for name in names] + board
