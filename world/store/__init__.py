"""The store: one schema, one connection that writes, and versioned migrations."""
