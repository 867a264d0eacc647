"""What probes and judges both know of words: nouns, requests, and what a description names."""
