"""Reading what is said in a world, and the examples by which a world teaches its reader."""
