"""Compiled loops. They see only arrays and numbers, allocate nothing and release the GIL."""
