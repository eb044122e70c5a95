"""How a graph runs: passes, back ends, and the Program that drives them."""
