"""Adds the rows and columns of further tables to the first, while all are still text."""
