"""A warning's fact may go into a paper, so only its remedy mentions a setting."""

import ast
from pathlib import Path

import ranklens
from ranklens.sections.ranking.words.conditions import _CONDITIONS
from ranklens.text.mentions import spelt

# The function that mentions a setting, and the constant that holds a mention of `full`.
MENTIONS = {"setting", "FULL"}


def mentions_a_setting(expression, assignments):
    """Each name is followed to the last assignment before it."""
    for name in (node for node in ast.walk(expression) if isinstance(node, ast.Name)):
        earlier = [
            value
            for target, value in assignments
            if target == name.id and value.end_lineno < name.lineno
        ]
        last = max(earlier, key=lambda value: value.lineno, default=None)
        if name.id in MENTIONS or (last and mentions_a_setting(last, assignments)):
            return True
    return False


def facts_with_settings(source):
    nodes = list(ast.walk(ast.parse(source)))
    assignments = [
        (target.id, node.value)
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    ]
    calls = (x for x in nodes if isinstance(x, ast.Call) and getattr(x.func, "id", "") == "warning")
    return [call.lineno for call in calls if mentions_a_setting(call.args[1], assignments)]


def test_no_warning_has_a_setting_in_its_fact():
    sources = {
        path: path.read_text("utf-8") for path in Path(ranklens.__file__).parent.rglob("*.py")
    }
    found = {
        path: facts_with_settings(text) for path, text in sources.items() if "warning(" in text
    }
    assert len(found) > 10
    assert {path: lines for path, lines in found.items() if lines} == {}
    assert all(spelt(fact) == fact for _, fact, *_ in _CONDITIONS.values())


def test_a_setting_is_found_behind_a_variable():
    source = (
        "keep = setting('keep')\nfact = f'Add {keep}.'\nwarning('a', fact)\nwarning('b', '', keep)"
    )
    assert facts_with_settings(source) == [3]
