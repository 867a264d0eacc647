"""Plain text from a reply: decoding, sentences, values, and what the caller supplied."""
