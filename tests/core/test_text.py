import pytest

from plywise import PlywiseError
from plywise.core import text


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "LONGEST_LINE", 10)
    (tmp_path / "f").write_text("x" * 11)
    with pytest.raises(PlywiseError, match="a line of over 10 characters"):
        list(text.read_lines(tmp_path / "f"))


def test_bytes_that_are_not_utf_8_are_those_of_windows(tmp_path):
    (tmp_path / "f").write_bytes("\u201cé\u2013\n".encode("cp1252") + "\ufeffé".encode())
    assert list(text.read_lines(tmp_path / "f")) == ["\u201cé\u2013", "é"]


def test_a_whole_text_past_its_limit_is_refused(tmp_path):
    (tmp_path / "f").write_bytes(b"a\r\nb")
    assert text.read_text(tmp_path / "f", 3) == "a\nb"
    with pytest.raises(PlywiseError, match="over 2 characters"):
        text.read_text(tmp_path / "f", 2)
