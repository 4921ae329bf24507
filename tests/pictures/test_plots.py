import pytest

from plywise import PlywiseError
from plywise.pictures import plots

pytest.importorskip("matplotlib")


def test_a_failed_drawing_leaves_the_old_file(tmp_path):
    (tmp_path / "old.png").write_text("kept")
    with pytest.raises(ZeroDivisionError), plots.figure(tmp_path / "old.png", "audit", force=True):
        raise ZeroDivisionError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


def test_a_name_is_never_read_as_a_formula(tmp_path):
    with plots.figure(tmp_path / "plot.SVG", "audit") as (axes,):
        plots.title(axes, r"$\nonsense$.json", "note")
    assert "<svg" in (tmp_path / "plot.SVG").read_text()


@pytest.mark.parametrize(
    ("name", "message"),
    [("game.py", "must end in"), ("absent/p.png", "no folder"), ("taken.png", "is a folder")],
)
def test_a_plot_that_could_not_be_saved_is_refused_at_once(tmp_path, name, message):
    (tmp_path / "taken.png").mkdir()
    with pytest.raises(PlywiseError, match=message):
        plots.check_path(tmp_path / name, "audit", force=True)


@pytest.mark.parametrize("suffix", plots.FORMATS)
def test_a_plot_replaces_only_one_from_the_same_command(tmp_path, suffix):
    with plots.figure(path := tmp_path / f"plot{suffix}", "audit"):
        pass
    plots.check_path(path, "audit", force=False)
    with pytest.raises(PlywiseError, match="not a plot from `plywise tradeoff`"):
        plots.check_path(path, "tradeoff", force=False)
