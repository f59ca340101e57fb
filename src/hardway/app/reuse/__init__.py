"""What crosses features: entries of mixed kinds, recall, and turning one kind into another."""
