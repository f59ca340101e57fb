"""Hardway's own exports, and importing them again.

A record is an entry's JSON, as `show --json` prints it, with what a faithful copy also needs.
JSON files hold records as they are, tables hold their cells, and both come back through cells.
"""
