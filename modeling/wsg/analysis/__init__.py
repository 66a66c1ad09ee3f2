"""Section 6 and appendix C: what a trained run has learned."""
