"""What is written in a photo’s file, and beside it: when, where, and under which keywords."""
