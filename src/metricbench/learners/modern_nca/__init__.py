"""ModernNCA. It is in NumPy, since on small tables torch spends most of a step on overhead."""
