"""Ways to explore a posterior. Each sees a model only through its log density."""
