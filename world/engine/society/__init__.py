"""The world's side of society: company, ties, the graph and the trace of an event."""
