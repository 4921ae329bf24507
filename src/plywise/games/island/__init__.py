"""Island Traders: settle an island, trade its goods, and be the first to ten points."""

from plywise.games.island.game import IslandTraders

__all__ = ["IslandTraders"]
