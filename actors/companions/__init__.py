"""The parts that make an NPC a companion. All but the care for minors are off until a designer asks."""
