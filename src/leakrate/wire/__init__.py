"""HTTP exchange, pacing and stream framing."""
