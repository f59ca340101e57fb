"""What to do next: the daily plan, the weekly review, and planning ahead."""
