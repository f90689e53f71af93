"""Reads a table and audits it. No Qt and no printing."""
