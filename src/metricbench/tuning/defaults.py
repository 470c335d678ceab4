"""How a method is tuned on a user's own table, from Python and from the command line alike."""

FOLDS = 3
TRIALS = 16
NEIGHBORS = [1, 3, 5, 9, 15, 25]
