"""A result in words and tables of text, the same in the window and in every export."""
