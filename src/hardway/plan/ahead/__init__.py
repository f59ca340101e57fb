"""When life gets in the way: an exam, a backlog, a holiday."""
