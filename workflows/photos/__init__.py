"""From photo files to labels, features and scores."""
