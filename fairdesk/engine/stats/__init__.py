"""The statistics that every method shares. Nothing here knows of a method, a table or a plan."""
