"""A fictional sample for every part of Hardway, which can be removed again without a trace."""
