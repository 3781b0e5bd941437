"""Generates the models and maps of the demo and the conformance set. `make assets` runs it."""
