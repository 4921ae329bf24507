import pickle
from dataclasses import asdict
from xml.etree import ElementTree

from plywise import Game, Result, load
from plywise.core.result import placed
from tests.pictures.looking import texts


def result(*line):
    return Result(line[0], 0.5, (0.5, -0.5), False, None, list(line), 2, 1234, 0.1, "pvs", True)


def table(html):
    return {row[0].text: row[1].text for row in ElementTree.fromstring(html).iter("tr")}


def test_a_position_has_a_size_of_its_own():
    assert 180 <= int(ElementTree.fromstring(load("kalah")._repr_svg_()).get("width")) <= 440


def test_a_position_with_secrets_is_seen_by_its_mover():
    shown = texts(load("kuhn-poker", "Q K check")._repr_svg_())
    assert "K" in shown and "Q" not in shown


def test_a_fault_in_the_drawing_is_shown_and_not_raised():
    class Broken(Game):
        def __str__(self):
            return self.board

    assert "AttributeError" in " ".join(texts(Broken()._repr_svg_()))


def test_a_results_moves_stay_text():
    assert table(result("<b>", "&")._repr_html_())["Line"] == "'<b>' '&'"


def test_a_result_that_knows_its_position_shows_it_as_it_was():
    state = load("tic-tac-toe")
    found = placed(result(4, 0), state)
    state.play(4)
    html = found._repr_html_()
    assert table(html)["Line"] == "b2 a3" and "b2, empty" in html
    assert table(html)["Value"] == "0.5 for X, estimated"
    assert pickle.loads(pickle.dumps(found)) == found and asdict(found) == asdict(result(4, 0))
