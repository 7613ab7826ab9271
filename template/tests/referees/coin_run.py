"""An independent statement of what is legal. It calls none of the game's own rules."""


def legal(view, config):
    y, x = divmod(view["runner"], view["side"])
    return [y > 0, x > 0, x < view["side"] - 1, y < view["side"] - 1]
