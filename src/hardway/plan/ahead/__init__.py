"""What changes the plan for a while: an exam, a backlog or a pause."""
