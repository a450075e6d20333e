"""How good some sets or some probabilities are."""
