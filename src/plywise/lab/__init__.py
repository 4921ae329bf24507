"""Tools that test and measure games and engines."""
