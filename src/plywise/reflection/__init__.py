"""What live Python code says of itself: its syntax, and what it can reach. It knows no game."""
