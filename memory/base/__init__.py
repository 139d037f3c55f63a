"""Records, the calendar, units, words and data files.
Every folder borrows them, and none of them knows what a memory is."""
