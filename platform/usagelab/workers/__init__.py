"""Workers: their devices, how they take runs, and why a run is waiting."""
