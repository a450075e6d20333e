"""Photos in, logits out. Importing this package does not import torch."""
