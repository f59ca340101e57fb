"""The weekly review. `week`, `rules`, `focus`, `wording` and `report` are pure."""
