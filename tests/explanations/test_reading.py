import random
from fractions import Fraction
from math import inf

import pytest

from plywise import CHANCE, PlywiseError, explain
from plywise.explanations.random_trees import random_tree
from plywise.explanations.reading import LONGEST_TEXT, TreeError, parse_tree, read_tree
from plywise.explanations.tree import MOST_NODES, MOST_PLIES, format_tree

CLEAN = "[[3, -12], [0.5, 4]]"
RICH = 'root: min[a: chance[1/6: [2, -3], 5/6: "b \\"c\\"": 1e-09], inner: max[4, [5]], 0]'


@pytest.mark.parametrize(
    "text",
    [
        "((3, -12), (0.5, 4))",
        "[[3, \u221212,], [.5, +4,],],",
        "\ufeff# two moves\r\n\r\n[[3,\u00a0\u201312], // MIN\r\n [5e-1, 4.]]\r\n",
        "[[3 -12] [1/2 4]]",
        "[[3, - 12]\n [50%, 4]];",
        "{{3; -12}; {0.5; 4}}",
        "\uff3b[\uff13\uff0c-12], [0.5, 4]\uff3d",
        "[(3, -12), [0.5, 4]]",
        "```json\n[[3, -12], [0.5, 4]]\n```",
    ],
)
def test_text_as_people_type_it_gives_the_clean_tree(text):
    assert format_tree(parse_tree(text)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_file_is_read_in_any_usual_encoding(tmp_path, encoding):
    (path := tmp_path / "tree.txt").write_bytes("# é\r\n[café: 1,\r\n 2]\r\n".encode(encoding))
    assert format_tree(read_tree(path)) == '["café": 1, 2]'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (((3, -12), (0.5, 4)), CLEAN),
        ([range(2), Fraction(1, 4), -inf], "[[0, 1], 0.25, -inf]"),
        ({"left": [1, 2], "right": {0.25: 3, 0.75: 4}}, "[left: [1, 2], right: [0.25: 3, 75%: 4]]"),
        ({"max": [{"min": [3, 5]}, 2]}, "MAX(MIN(3, 5), 2)"),
        ('{"a": [1, 2], "b": 3}', "[a[1, 2], \u201cb\u201d = 3]"),
        ("[Infinity, -\u221e, float('-inf'), math.inf]", "[inf, -inf, -inf, INF]"),
        ("chance[1, 2]", "[0.5: 1, 1/2: 2]"),
    ],
)
def test_other_forms_mean_the_same(source, text):
    assert read_tree(source) == parse_tree(text)


def test_names_players_and_probabilities_are_kept():
    tree = parse_tree(RICH)
    roll = tree.children[0]
    assert (tree.name, tree.player, roll.player) == ("root", 1, CHANCE)
    assert [(c.probability, c.name) for c in roll.children] == [(1 / 6, ""), (5 / 6, 'b "c"')]


def test_a_printed_tree_reads_back():
    trees = [parse_tree(RICH), parse_tree("p0[(1, 2), (3, 4)]"), parse_tree("[max: min[1], 2]")]
    trees += [random_tree(3, 4, 1, chance=True), random_tree(2, 5, 1, players=3)]
    assert [parse_tree(format_tree(tree)) for tree in trees] == trees


def test_round_brackets_are_tuples_inside_square_ones():
    assert explain([[(1, 2, 6), (4, 2, 3)], [(6, 1, 2), (7, 4, 1)]]).values == (7, 4, 1)
    assert explain("(((1, 2), (4, 3)), ((6, 1), (2, 5)))", algorithm="maxn").values == (4, 3)


def test_the_algorithm_settles_round_brackets_that_could_be_either():
    tree = [(3, 12), (8, 2)]
    assert explain(tree, algorithm="alphabeta").value == 3
    assert explain(tree, algorithm="maxn").values == (8, 2)
    with pytest.raises(PlywiseError, match="branches or utility tuples"):
        explain(tree)


@pytest.mark.parametrize(
    ("marked", "problem"),
    [
        ("^[[3, 12], [2, 4]", "never closed"),
        ("[[3, 12], [2, 4]]^]", "closes nothing"),
        ("[[3, 12^), 2]", "Expected ']'"),
        ("[3,^, 4]", "Expected a number"),
        ("[3, 1 ^2, 8]", "comma is missing"),
        ("[3 ^- 4]", "Expected ','"),
        ("[3, ^1O]", "not a number"),
        ("[^1.2.3]", "not a number"),
        ("[^nan]", "not a number"),
        ("[1,^000]", "thousands"),
        ("[1, ^[]]", "empty"),
        ("[1, 2], ^[3, 4]", "has ended"),
        ("[^1/0]", "zero"),
        ("[^1e999]", "too large"),
        ("[^9007199254740993]", "too many digits"),
        ("[__import__(^'os')]", "not a number"),
        ("[1, ^[0.33: 1, 0.66: 2]]", "sum to 0.99"),
        ("[0.5: 1, ^2]", "needs a probability"),
        ("[^0: 1, 1: 2]", "above 0"),
        ("^max[0.5: 1, 0.5: 2]", "Only the children of a chance node"),
        ("[chance[1, ^inf]]", "finite"),
        ("[[(1, 2, 3), ^(4, 5)]]", "has 2 utilities, but the first has 3"),
        ("[^p2[1, 2]]", "p0 to p1"),
        ("^ # nothing", "no tree"),
    ],
)
def test_a_mistake_is_pointed_at(marked, problem):
    with pytest.raises(TreeError, match=problem) as refusal:
        parse_tree(marked.replace("^", ""))
    assert refusal.value.offset == marked.index("^")


def test_the_message_shows_the_line_and_a_caret():
    with pytest.raises(TreeError) as refusal:
        parse_tree("[[1, 2],\r\n [3, ?]]")
    assert str(refusal.value).splitlines() == [
        "Line 2, column 6: Expected a number or a bracket, but found '?'.",
        "     [3, ?]]",
        "         ^",
    ]


@pytest.mark.parametrize("leaf", [None, "3", True, float("nan"), 10**400, [], {1, 2}])
def test_a_bad_object_is_named_by_its_subscripts(leaf):
    with pytest.raises(PlywiseError, match=r"At tree\[1\]\[0\]"):
        explain([1, [leaf]])


def test_the_deepest_tree_allowed_can_be_drawn():
    found = explain("[" * MOST_PLIES + "1" + "]" * MOST_PLIES)
    assert found.depth == MOST_PLIES and found.svg() and found.text()


def test_trees_past_the_limits_are_refused():
    endless = []
    endless.append(endless)
    for tree in endless, "[" * 1_000_000:
        with pytest.raises(PlywiseError, match="nested up to 200"):
            explain(tree)
    with pytest.raises(PlywiseError, match=f"{MOST_NODES:,} nodes"):
        explain([[[0] * 1000] * 1000] * 1000)
    with pytest.raises(PlywiseError, match="characters"):
        explain(" " * LONGEST_TEXT + "1")
    with pytest.raises(PlywiseError, match="Lower the branching"):
        random_tree(10, 10)


def test_mangled_text_gives_a_tree_or_our_own_error():
    chooser, trees = random.Random(0), 0
    pieces = [*"[](){},:;=\"'\\#/%.-+e019 \n\0\u2212\u221e\u0131\u0663\ud800", "inf", "min", "p1"]
    for _ in range(3000):
        text = chooser.choice([CLEAN, RICH, "[[(1, 2), (3, 4)], (5, 6)]", '{"min": {"max": 1}}'])
        for _ in range(chooser.randint(1, 3)):
            at = chooser.randrange(len(text))
            text = text[:at] + chooser.choice(pieces) + text[at + chooser.randint(0, 2) :]
        try:
            tree = parse_tree(text)
        except TreeError as error:
            assert 0 <= error.offset <= len(text)
            continue
        trees += 1
        assert explain(format_tree(tree)).text() if trees % 8 == 0 else tree.size
    assert trees > 100
