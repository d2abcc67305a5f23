"""What each cell is, taken alone: a number, a date, a word. Every later stage builds on this."""
