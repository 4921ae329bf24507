"""The built-in games, and finding a game by name or file."""
