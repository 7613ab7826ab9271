def legal(view, config):
    y, x = divmod(view["runner"], view["side"])
    return [y > 0, x > 0, x < view["side"] - 1, y < view["side"] - 1]
