"""The three methods of the ADroDML paper. Nothing outside this folder imports torch."""
