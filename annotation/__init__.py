"""Human judgments: their files, their measures, and the studies that collect them."""
