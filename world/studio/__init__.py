"""The studio: static pages that use the HTTP API as any other caller does."""
