"""The records of an NPC that several rooms read, and the plain ways to read them.
A record that one room uses lies beside its rules."""
