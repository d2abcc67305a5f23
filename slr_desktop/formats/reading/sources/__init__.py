"""From a file or pasted text to a sheet of cells. Nothing here knows where the table is."""
