import pytest

from plywise import explain, load
from plywise.explanations.random_trees import random_tree
from plywise.web.lab_practice import mark

# In preorder: A is 0, B is 1, C is 5 with the pruned leaves 7 and 8, and D is 9.
CLASSIC = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"
VALUES = {"0": "3", "1": "3", "5": "<= 2", "9": "2"}


def marked(values=VALUES, cuts=(7, 8), tree=CLASSIC, **options):
    result = mark(explain(tree, **options).to_json(), values, list(cuts))
    return result, {verdict["node"]: verdict for verdict in result["verdicts"]}


@pytest.mark.parametrize("seed", range(10))
def test_the_searchs_own_marks_solve_it_and_one_cut_fewer_does_not(seed):
    trace = explain(random_tree(3, 4, seed=seed)).to_json()
    nodes = trace["nodes"]
    values = {str(n["id"]): n["text"] for n in nodes if n["children"] and not n["pruned"]}
    tops = [n["id"] for n in nodes if n["pruned"] and not nodes[n["parent"]]["pruned"]]
    leaves = [n["id"] for n in nodes if n["pruned"] and not n["children"]]
    for cuts in (tops, leaves):
        assert mark(trace, values, cuts)["solved"]
        assert not mark(trace, values, cuts[1:])["solved"]


def test_blanks_are_counted_and_give_no_cut_away():
    result, verdicts = marked({"1": "3", "5": " "}, cuts=[])
    assert not result["solved"]
    assert list(verdicts) == [1]
    assert "3 still without a value" in result["summary"]


@pytest.mark.parametrize(
    ("node", "answer", "right", "words"),
    [
        (5, "2", True, "only learns a bound"),
        (5, ">=2", False, "only learns a bound"),
        (5, "6", False, "pruned"),
        (1, "12", False, "smallest"),
        (1, "<=3", False, "exactly"),
        (1, "6/2", True, ""),
        (0, "2", False, "largest"),
        (0, "three", False, "not a value"),
        (0, "1/0", False, "not a value"),
        (0, "nan", False, "largest"),
    ],
)
def test_a_value_gets_a_remark_that_fits(node, answer, right, words):
    result, verdicts = marked(VALUES | {str(node): answer})
    assert result["solved"] == verdicts[node]["right"] == right
    assert words in verdicts[node]["remark"]


def test_a_missed_cut_gets_the_reason_and_a_wrong_one_the_window():
    _, verdicts = marked(cuts=[2, 7, 12])
    assert explain(CLASSIC).to_json()["nodes"][5]["reason"] in verdicts[8]["remark"]
    assert "= 3 and β = 5" in verdicts[12]["remark"]
    assert "first child" in verdicts[2]["remark"]
    assert [verdicts[node]["right"] for node in (2, 7, 8, 12)] == [False, True, False, False]


def test_remarks_come_in_the_order_of_the_search():
    assert list(marked()[1]) == [1, 7, 8, 5, 9, 0]


def test_minimax_prunes_nothing():
    assert "prunes nothing" in marked(algorithm="minimax")[1][7]["remark"]


def test_averages_may_be_rounded_and_tuples_are_compared_whole():
    def solves(tree, answer):
        return marked({"0": answer}, [], tree)[0]["solved"]

    assert solves("chance[1, 2, 4]", "2.33") and solves("chance[1, 2, 4]", "7/3")
    assert not solves("chance[1, 2, 4]", "2.3")
    assert solves("p0[(1, 2, 6), (4, 2, 3)]", "4,2,3")
    assert not solves("p0[(1, 2, 6), (4, 2, 3)]", "4")


@pytest.mark.parametrize(
    ("answer", "right"), [(">=win", True), ("≥ Win", True), ("<=win", False), ("loss", False)]
)
def test_a_bound_may_be_a_win(answer, right):
    trace = explain(load("connect-four", "12121"), depth=2).to_json()
    won = next(node for node in trace["nodes"] if node["text"] == "≥win")
    [verdict] = (
        v for v in mark(trace, {str(won["id"]): answer}, [])["verdicts"] if v["node"] == won["id"]
    )
    assert verdict["right"] is right
