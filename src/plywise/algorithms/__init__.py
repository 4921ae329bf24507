"""The search algorithms, each written once to run interpreted or compiled."""
