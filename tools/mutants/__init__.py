"""Mutates the OpenGL port's shaders, to find the faults that the conformance set lets through."""
