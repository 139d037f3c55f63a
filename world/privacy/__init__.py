"""A player's data: finding it,
handing it over and erasing it."""
