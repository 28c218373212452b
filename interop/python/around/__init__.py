"""Clients that the recorder may miss. Each makes one model call for a case."""
