"""What spans the features: Today, recall and promotion, reminders, undo, checks and the sample."""
