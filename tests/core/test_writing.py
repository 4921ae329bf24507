import pytest

from plywise import PlywiseError
from plywise.core.writing import write_atomically


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(tmp_path / "f") as file:
        file.write("new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "f").touch(0o600)
    mode = (tmp_path / "f").stat().st_mode
    with write_atomically(tmp_path / "f") as file:
        file.write("new")
    assert ((tmp_path / "f").read_text(), (tmp_path / "f").stat().st_mode) == ("new", mode)


def test_a_file_that_may_not_be_written_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "f").write_text("old")
    monkeypatch.setattr("os.access", lambda *_: False)  # Root may write to any file.
    with pytest.raises(PlywiseError, match="read-only"), write_atomically(tmp_path / "f"):
        pass
    assert (tmp_path / "f").read_text() == "old"
