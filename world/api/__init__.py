"""What callers send, get back and are refused with, and the settings.
It imports no engine, so a client loads quickly."""
