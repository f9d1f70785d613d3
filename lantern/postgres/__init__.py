"""The private PostgreSQL cluster under LANTERN_HOME."""

from lantern.postgres.cluster import Cluster, running

__all__ = ["Cluster", "running"]
