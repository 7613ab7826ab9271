def legal(view, config):
    fight = view["fight"]
    if fight:
        return [False] * 8 + [True, fight["preparation"] + 1 < len(config.might)]
    doors = view["dungeon"]["rooms"][str(view["room"])]["roomIds"]
    return [door < len(doors) for door in range(8)] + [False, False]
