"""`PLYWISE_DUMP` names a folder for the text of each stage of a compile."""

import os
from collections.abc import Callable
from pathlib import Path


def dump(name: str, text: Callable[[], str]) -> None:
    if folder := os.environ.get("PLYWISE_DUMP"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text(), encoding="utf-8")
