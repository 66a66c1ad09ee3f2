"""Agreement, relatedness and change, computed from judgments."""
