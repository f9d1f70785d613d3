"""The dashboard's figures. Each is counted in Postgres, in a fixed number of queries."""
