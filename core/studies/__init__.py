"""Fitting rules on one half of the samples, and setting them side by side on the other."""
