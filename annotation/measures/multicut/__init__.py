"""Correlation clustering of a signed graph, which is the minimum-cost multicut problem."""
