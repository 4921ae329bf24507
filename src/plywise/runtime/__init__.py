"""What every algorithm runs on: a game's profile, its rules, the table and the clock."""
