"""The optimizers behind ``optimizer``, each of which adds one parameter's update to a net."""
