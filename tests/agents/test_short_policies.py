"""A short policy has at most 25 lines, with all else in its file that it uses."""

import ast
import inspect

import games
import pytest
from short_policies import module_of


def code_lines(node, source):
    """Without blank lines, comments and docstrings."""
    numbers = set(range(node.lineno, node.end_lineno + 1))
    for inner in ast.walk(node):
        if isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Constant):
            numbers -= set(range(inner.lineno, inner.end_lineno + 1))
    return {it for it in numbers if source.splitlines()[it - 1].strip()[:1] not in ("", "#")}


def length(source, name):
    defined = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined[node.name] = node
        elif isinstance(node, ast.Assign):
            names = (it for target in node.targets for it in ast.walk(target))
            defined |= {it.id: node for it in names if isinstance(it, ast.Name)}
    used = [defined[name]]
    for node in used:
        names = {it.id for it in ast.walk(node) if isinstance(it, ast.Name)}
        used += {defined[it] for it in names & set(defined)} - set(used)
    return len(set().union(*(code_lines(node, source) for node in used)))


def test_what_a_policy_uses_is_counted():
    source = 'A = [\n  1]\nB = 2\ndef f():\n  return A\ndef g():\n  "Words."\n\n  # more\n  f()'
    assert length(source, "g") == 6


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_each_has_at_most_25_lines(entry):
    module = module_of(entry.key)
    policies = [it for task in module.POLICIES.values() for it in task.values()]
    assert policies
    for policy in policies:
        code = getattr(policy, "play", policy)
        name = getattr(code, "__qualname__", type(code).__name__).split(".")[0]
        assert length(inspect.getsource(module), name) <= 25, name
