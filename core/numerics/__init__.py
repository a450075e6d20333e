"""Array types, exact counts, random draws and intervals."""
