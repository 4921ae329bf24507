"""What the front end knows about a program: its source, types, values, frames and effects."""
