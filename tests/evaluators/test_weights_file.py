import os
from pathlib import Path

import pytest

from plywise import PlywiseError
from plywise.evaluators.weights_file import read_weights, write_weights
from plywise.games.connect_four import ConnectFour
from tests.evaluators.claim import Claim

SAMPLE = Path(__file__).with_name("samples") / "weights-v1.json"
WEIGHTS = {"lead": 1.5, "cells": [0.25, -2, 3, 0, 1e-5], "to_move": -0.5}


def test_version_1_is_read_and_written(tmp_path):
    assert read_weights(SAMPLE, Claim) == WEIGHTS
    write_weights(tmp_path / "w.json", Claim, WEIGHTS, about="A sample of version 1.")
    assert (tmp_path / "w.json").read_text() == SAMPLE.read_text()


def test_a_long_table_comes_back_to_the_last_digit(tmp_path):
    weights = ConnectFour.weights | {"parity": [1 / n for n in range(1, 17)]}
    write_weights(tmp_path / "w.json", ConnectFour, weights, about={"command": "tune\n"})
    assert read_weights(tmp_path / "w.json", ConnectFour.variant(width=5)) == weights


def test_the_game_may_be_spelled_as_on_the_command_line(tmp_path):
    path = tmp_path / "w.json"
    write_weights(path, ConnectFour, ConnectFour.weights)
    path.write_text(path.read_text().replace("ConnectFour", "connect-four"))
    assert read_weights(path, ConnectFour) == ConnectFour.weights


def test_a_subclass_reads_its_parents_weights():
    assert read_weights(SAMPLE, type("Child", (Claim,), {})) == WEIGHTS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = SAMPLE.read_text().replace("sample", "café")
    (tmp_path / "w.json").write_text(text, encoding, newline="\r\n")
    assert read_weights(tmp_path / "w.json", Claim) == WEIGHTS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Claim"', '"Kalah"', "are for Kalah, not Claim"),
        ('"lead"', '"leed"', "no feature 'leed'. It has: lead, cells, to_move"),
        ('"lead": 1.5,', "", "'lead' is missing"),
        ('"lead": 1.5,', '"lead": 1.5, "lead": 2,', "'lead' is there twice"),
        ("1.5", "NaN", "'lead' must be a finite number, not nan"),
        ("1.5", "1e999", "'lead' must be a finite number, not inf"),
        pytest.param("1.5", "9" * 400, "'lead' must be a finite number", id="vast"),
        ("1.5", '"1.5"', "'lead' must be a finite number, not '1.5'"),
        ("1.5", "true", "'lead' must be a finite number"),
        ("1.5", "[1.5]", "'lead' must be a finite number"),
        ("3.0", "NaN", r"'cells'\[2\] must be a finite number"),
        ("3.0, ", "", "'cells' must be a list of 5 numbers, not a list of 4"),
        ("1.5", "1,5", r'damaged at line 7, column 15: .*\n +"lead": 1,5,'),
        ("  }\n}", "", "damaged at line"),
        pytest.param("1.5", "[" * 100_000, "nested too deeply|damaged", id="deep"),
        ('"version": 1', '"version": 2', "version 2, but this Plywise reads version 1"),
        ('"version": 1', '"version": "1"', '"version" must be 1'),
        ('"version": 1,', "", '"version" is missing'),
        ("plywise-weights", "plywise-match", '"format" must be'),
    ],
)
def test_a_bad_file_is_named_with_its_entry(tmp_path, old, new, message):
    (tmp_path / "w.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(PlywiseError, match=rf"w\.json: .*({message})"):
        read_weights(tmp_path / "w.json", Claim)


@pytest.mark.parametrize("content", [b"", b"[1, 2]", b"\x80\x04\x95\0\0", None])
def test_a_file_of_another_kind_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "w.json").write_bytes(content)
    with pytest.raises(PlywiseError, match=r"w\.json"):
        read_weights(tmp_path / "w.json", Claim)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "w.json"
    write_weights(path, Claim, WEIGHTS)
    with pytest.raises(PlywiseError, match="'lead'"):
        write_weights(path, Claim, WEIGHTS | {"lead": float("nan")})
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(PlywiseError, match=r"Cannot write .*w\.json: No space"):
        write_weights(path, Claim, Claim.weights)
    assert list(tmp_path.iterdir()) == [path]
    assert read_weights(path, Claim) == WEIGHTS
