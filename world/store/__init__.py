"""The database: one schema, one connection that writes, and versioned migrations.
No other room knows SQL."""
