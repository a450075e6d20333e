"""Changes from `Scores` to `Scores`: scaling, pooling, regrouping and combining."""
