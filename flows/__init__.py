"""Order, batching and fan-out."""
