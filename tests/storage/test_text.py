import pytest

from plywise import PlywiseError
from plywise.storage import text


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "LONGEST_LINE", 10)
    (tmp_path / "f").write_text("x" * 11)
    with pytest.raises(PlywiseError, match="a line of over 10 characters"):
        list(text.read_lines(tmp_path / "f"))


GAME = '[White "{}"]\n\n' + "1. e4 e5 2. Nf3 Nc6 {{A good move}}\n" * 20


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Réti", "cp1252"),
        ("\u201cMuñoz\u201d", "cp1252"),
        ("½-½", "cp1252"),
        ("Šťastný", "cp1250"),
        ("Иванов", "cp1251"),
        ("小明", "gbk"),
        ("田中", "cp932"),
        ("許功蓋", "big5"),
        ("이세돌", "cp949"),
    ],
)
@pytest.mark.parametrize("lines_before", [0, 3000])
def test_one_name_among_many_moves_is_read(tmp_path, name, encoding, lines_before):
    written = f"{'1. e4 ' * 100}\n" * lines_before + GAME.format(name)
    (tmp_path / "f").write_bytes(written.encode(encoding))
    assert text.read_text(tmp_path / "f") == written


@pytest.mark.parametrize("written", ["e4 e5 ½-½\n", "4453,½-½\n" * 9])
def test_draws_are_not_taken_for_letters_of_another_alphabet(tmp_path, written):
    (tmp_path / "f").write_bytes(written.encode("cp1252"))
    assert text.read_text(tmp_path / "f") == written


@pytest.mark.parametrize(
    "written", ["é", "4\x1a", "+AGE- ~{<:Ky~}", "BM e4", "# coding: gbk\n\u0421"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_utf_8_is_never_taken_for_anything_else(tmp_path, written, encoding):
    (tmp_path / "f").write_bytes(written.encode(encoding))
    assert text.read_text(tmp_path / "f") == written


def test_a_byte_that_cannot_be_read_is_refused_and_not_replaced(tmp_path):
    (tmp_path / "f").write_bytes("Réti ".encode("utf-8-sig") + "Réti".encode("cp1252"))
    with pytest.raises(PlywiseError, match=r"not all text in one encoding.*Save it as UTF-8"):
        text.read_text(tmp_path / "f")


def test_a_whole_text_past_its_limit_is_refused(tmp_path):
    (tmp_path / "f").write_bytes(b"a\r\nb")
    assert text.read_text(tmp_path / "f", 3) == "a\nb"
    with pytest.raises(PlywiseError, match="over 2 characters"):
        text.read_text(tmp_path / "f", 2)
