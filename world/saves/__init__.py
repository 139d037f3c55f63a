"""Keeping a world and carrying it elsewhere:
slots, save files, forks and exports."""
