"""What is typed or pasted into the grid and the prediction box."""
