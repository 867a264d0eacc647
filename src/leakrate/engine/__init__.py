"""Sends pending probes and has them judged. It emits events, and never prints or stores."""
