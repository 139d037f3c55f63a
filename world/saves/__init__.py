"""Carrying a world elsewhere: save files, forks, exports and replays."""
