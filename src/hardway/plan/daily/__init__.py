"""The daily plan: a short list of tasks that fits the learner's minutes."""
