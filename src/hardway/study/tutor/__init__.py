"""A model's help with mistakes: explaining, sorting, reading photos and setting more questions."""
