"""Word sense generation: split verbs into child tokens, and predict which one extends to a usage."""
