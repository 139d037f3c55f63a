"""Putting records into English and Chinese,
and the data files that hold every built-in phrase and line."""
