"""What makes a world run: the writer, the step, timers, the clock and supervision,
and the snapshots through which everything else looks."""
