"""Several servers on one database:
leases, and which server runs which world."""
