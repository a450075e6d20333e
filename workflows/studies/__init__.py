"""What the pages measure on one dataset."""
