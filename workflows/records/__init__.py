"""A typed record for each specimen, and the tables that are made of what may be given out."""
