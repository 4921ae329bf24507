"""The contract between a game and everything that searches it."""
