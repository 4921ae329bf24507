import json

import pytest

from plywise import Game, PlywiseError
from plywise.storage.documents import Kind, parse_document

MIGRATIONS = {
    1: lambda document: document | {"table": document["list"]},
    3: lambda document: document | {"table": dict(document["table"])},
}
KIND = Kind("test", 4, "table", "this table is", "names to numbers", MIGRATIONS)


def parse(version, **body):
    document = {"format": "test", "version": version, "game": "Game"} | body
    return parse_document(json.dumps(document), KIND, Game, "")


@pytest.mark.parametrize(
    ("version", "body"),
    [(1, {"list": [["a", 1]]}), (2, {"table": [["a", 1]]}), (4.0, {"table": {"a": 1}})],
)
def test_every_version_up_to_the_readers_is_opened(version, body):
    document = parse(version, **body)
    assert (document["version"], document["table"]) == (4, {"a": 1})


@pytest.mark.parametrize(
    ("version", "cause"), [(5, "Upgrade"), (0, "must be"), (1.5, "must be"), (True, "must be")]
)
def test_a_newer_or_impossible_version_is_refused(version, cause):
    with pytest.raises(PlywiseError, match=cause):
        parse(version, table={})
