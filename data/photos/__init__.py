"""Finding and opening photos, and keeping small copies of them."""
