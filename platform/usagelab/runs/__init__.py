"""Jobs: their rows, their queue, and one module for each kind."""
