"""What makes a method's trials: a file for each kind of solver that can be tuned."""
