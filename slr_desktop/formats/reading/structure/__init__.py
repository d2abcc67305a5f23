"""From a sheet to its tables: each row is classed once, as header, data, summary or note."""
