"""What every other package stands on: errors, limits, language, the clock, folders and mail."""
