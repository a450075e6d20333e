"""Cards, their buttons, and the grid that holds them."""
