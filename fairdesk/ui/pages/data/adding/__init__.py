"""The one dialog that adds a file: as more columns, more rows or group shares."""
