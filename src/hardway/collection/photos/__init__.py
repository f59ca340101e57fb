"""Photos of questions: taking them in, cleaning them by a recipe, and reading their text.

`edit` and `album` are light. The other modules import Pillow, so import them only when needed.
"""
