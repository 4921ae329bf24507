import pytest

from plywise import PlywiseError
from plywise.storage.writing import check_output, unless_marked, write_atomically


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


OURS = unless_marked(rb"\Aours", "a file of ours")


@pytest.mark.parametrize("content", ["", "ours, from before"])
def test_an_empty_file_or_our_own_may_be_replaced(tmp_path, content):
    (tmp_path / "f").write_text(content)
    assert check_output(tmp_path / "f", OURS, force=False, inputs=[None, "absent"]) is None


def test_a_foreign_file_is_replaced_only_by_force(tmp_path):
    (tmp_path / "f").write_text("not ours")
    with pytest.raises(PlywiseError, match=r"f is not a file of ours, so .* --force"):
        check_output(tmp_path / "f", OURS, force=False)
    check_output(tmp_path / "f", OURS, force=True, inputs=[tmp_path / "f"])


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to", None])
def test_an_input_is_known_by_any_name(tmp_path, link):
    (tmp_path / "f").write_text("ours")
    (tmp_path / "folder").mkdir()
    other = tmp_path / ("g" if link else "folder/../f")
    try:
        if link:
            getattr(other, link)(tmp_path / "f")
    except OSError:
        pytest.skip("Links cannot be made here.")
    with pytest.raises(PlywiseError, match="also an input"):
        check_output(other, OURS, force=False, inputs=[tmp_path / "f"])


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("absent/f", "no folder")])
def test_force_does_not_excuse_a_file_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(PlywiseError, match=cause):
        check_output(tmp_path / name, OURS, force=True)
