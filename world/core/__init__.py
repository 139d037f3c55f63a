"""What makes a world run: the clock, the timers, the step and the supervision of NPCs."""
