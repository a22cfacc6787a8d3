"""The compact search: the fewest errors for the fewest leaves."""
