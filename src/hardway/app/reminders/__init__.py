"""Digests by mail or webhook, for when the browser is closed."""
