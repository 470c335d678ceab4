"""How many of a row's answers can change before its prediction might."""
