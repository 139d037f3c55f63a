"""Having what is said in a world read, away from the step,
and the examples by which a world teaches its reader."""
