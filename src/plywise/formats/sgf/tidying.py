"""From a game as it was typed to the tree that sgfmill would make of a clean one."""

import re
from typing import Any

from sgfmill import sgf, sgf_grammar

from plywise.core.errors import PlywiseError
from plywise.formats.sgf.splitting import VALUE
from plywise.notation.literals import plain

_POINTS = ("B", "W", "AB", "AW", "AE")
_SCALARS = ("GM", "FF", "SZ", "KM", "HA", "PL")
_TOKEN = re.compile(
    rf"(?P<value>{VALUE})|(?P<name>[A-Za-z]+)|(?P<sign>[;()])"
    r"|(?P<remark>(?:#|%|//)[^\n\[\];]*$)"
    r"|\s+|(?P<stray>.)",
    re.DOTALL | re.MULTILINE,
)


def parse_tree(text: str) -> Any:
    """An `Sgf_game` in UTF-8, whatever the file was in."""
    try:
        tokens, remarks = _tokens(text)
        coarse = sgf_grammar.parse_sgf_game("".join(tokens).encode())
    except ValueError as error:
        cause = "it is cut short, or lacks a bracket" if "end of" in str(error) else error
        raise PlywiseError(f"It is not well-formed SGF: {cause}.") from None
    root = coarse.sequence[0]
    root["CA"] = [b"UTF-8"]
    if remarks:  # SGF has no place for them between nodes.
        first, *others = root.get("C", [b""])
        lines = [first, *(sgf_grammar.escape_text(remark.encode()) for remark in remarks)]
        root["C"] = [b"\n".join(filter(None, lines)), *others]
    if (kind := root.get("GM", [b""])[0]) not in (b"", b"1"):
        raise PlywiseError(f"Its GM is {kind.decode():.20}. Only 1, Go, is read.")
    size = root.get("SZ", [b""])[0].decode() or "19"
    square = re.fullmatch(r"([0-9]{1,2})(?::\1)?", size)
    if not square or not 2 <= int(square[1]) <= 19:
        raise PlywiseError(f"Its SZ is {size:.20}. Only square boards from 2 to 19 are read.")
    if "SZ" in root:
        root["SZ"] = [square[1].encode()]
    return sgf.Sgf_game.from_coarse_game_tree(coarse)


def _tokens(text: str) -> tuple[list[str], list[str]]:
    """The tokens of clean SGF, and the comment lines that were typed among them."""
    tokens: list[str] = []
    remarks: list[str] = []
    name = ""
    for token in _TOKEN.finditer(re.sub(r"\r\n|\n\r|\r", "\n", text)):
        if token["stray"] == "[":
            raise ValueError("a [ is never closed")
        if token["stray"]:
            raise ValueError(
                f"{token['stray']!r} is out of place, after {''.join(tokens[-3:]):.40}"
            )
        if token["name"]:
            # Old files spell `AB` as `AddBlack`. A name with no capital was typed that way.
            name = re.sub("[a-z]", "", token["name"]) or token["name"].upper()
            tokens.append(f"; {name}" if tokens[-1] == "(" else f" {name}")  # Some omit the `;`.
        elif token["value"] and name in _POINTS:
            tokens.append("".join(token["value"].split()).lower().replace("[pass]", "[]"))
        elif token["value"] and name in _SCALARS:
            tokens.append("".join(plain(token["value"]).split()).upper())
        elif token["remark"]:
            remarks.append(token["remark"])
        elif token.lastgroup:
            tokens.append(token[0])
    return tokens, remarks
