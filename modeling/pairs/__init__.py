"""Models that rate pairs of usages, and how they learn that from judgments."""
