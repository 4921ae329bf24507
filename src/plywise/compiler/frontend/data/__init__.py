"""Where values are kept: in registers, the arena, flat memory or constant tables."""
