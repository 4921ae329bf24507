import pytest

from plywise import PlywiseError
from plywise.core import text


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "LONGEST_LINE", 10)
    (tmp_path / "f").write_text("x" * 11)
    with pytest.raises(PlywiseError, match="a line of over 10 characters"):
        list(text.read_lines(tmp_path / "f"))


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(KeyboardInterrupt), text.write_atomically(tmp_path / "f") as file:
        file.write("new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "f").touch(0o600)
    mode = (tmp_path / "f").stat().st_mode
    with text.write_atomically(tmp_path / "f") as file:
        file.write("new")
    assert ((tmp_path / "f").read_text(), (tmp_path / "f").stat().st_mode) == ("new", mode)
