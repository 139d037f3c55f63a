"""Training the reader of speech on the examples beside this file."""
