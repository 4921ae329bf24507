"""Telling how `tune` or `learn` went."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from plywise.cli import output, tables
from plywise.core.errors import PlywiseError

if TYPE_CHECKING:
    from plywise.learning.validation import Validation


def print_verdict(trial: Validation, subject: str, verb: str, opponent: str, effort: str) -> None:
    label, colour, claim = {
        "better": ("BETTER", "green", "beat"),
        "worse": ("WORSE", "red", "lost to"),
        "not shown": ("NOT SHOWN", "yellow", f"{verb} not clearly better than"),
    }[trial.verdict]
    tables.conclude(label, colour, f"The new {subject} {claim} {opponent}.")
    tables.say(f"  {_evidence(trial, effort)}")


def print_saved(subject: str, out: str | None, kept: str | None, curve_files: list[str]) -> None:
    if kept:
        typer.echo(f"Kept {kept} as it was; --force would replace it.")
    typer.echo(f"Saved the new {subject} in {out}.")
    typer.echo(f"Learning curve: {', '.join(curve_files)}")


@contextmanager
def telling_what_was_saved() -> Iterator[None]:
    """A run that is cut short notes on its exception where its work so far is."""
    try:
        yield
    except (KeyboardInterrupt, PlywiseError) as stop:
        for note in getattr(stop, "__notes__", ()):
            typer.echo(note, err=True)
        raise


def _amount(utility: float) -> str:
    return f"{utility:,.0f}" if abs(utility) >= 100 else f"{utility:.3g}"


def _evidence(trial: Validation, effort: str) -> str:
    if not trial.games:
        return "There was no time left for a match. Give more --time."
    if trial.measure == "utility" and trial.utility is not None and trial.lead is not None:
        new, old = _amount(trial.utility), _amount(trial.utility - trial.lead)
        text = (
            f"Mean utility {new} against {old}, in {output.count(trial.games, 'game')} at {effort}."
        )
        if trial.lead_low is None or trial.lead_high is None:
            return text
        low, high = _amount(trial.lead_low), _amount(trial.lead_high)
        return f"{text}\n  The lead is from {low} to {high} (95%)."
    score = f"{trial.wins:,} won, {trial.draws:,} drawn, {trial.losses:,} lost at {effort}"
    return f"{score}: {trial.elo:+.0f} Elo (95%: {trial.elo_low:+.0f} to {trial.elo_high:+.0f})."
