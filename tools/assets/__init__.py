"""Generates the models and maps of the demo. `make assets` runs it."""
