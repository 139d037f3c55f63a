"""Reading a line with the trained reader: its acts, feeling, sides and danger.
It needs no language model."""
