def draw(view):
    marks = dict.fromkeys(view["coins"], "$") | {view["runner"]: "@"}
    side = view["side"]
    return "\n".join(
        "".join(marks.get(y * side + x, ".") for x in range(side)) for y in range(side)
    )
