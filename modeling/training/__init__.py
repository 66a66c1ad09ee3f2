"""What word sense generation and pair models share: hardware, layers, the loop and settings."""
