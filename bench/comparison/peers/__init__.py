"""The alternatives. None of them shares code with the product."""
