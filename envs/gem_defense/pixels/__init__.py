"""The picture for `observation="pixels"`."""
