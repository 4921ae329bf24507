"""A small neural network as an estimate, with inputs read from any position's fields."""
