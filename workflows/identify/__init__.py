"""From scored photos to named specimens and their records."""
