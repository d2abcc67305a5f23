"""The methods that turn points into a line, one to a file. `methods` lists them."""
