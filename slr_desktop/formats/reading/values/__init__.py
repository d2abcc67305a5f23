"""From a table's cells to its columns: each column gets one rule."""
