"""Finding the parameters with which a solver does best."""
