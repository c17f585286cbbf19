"""Times Facewright beside the best alternatives, and checks that they agree. See docs/benchmarks.md."""
