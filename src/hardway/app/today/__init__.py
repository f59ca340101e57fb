"""The first screen: what needs attention now, from every feature."""
