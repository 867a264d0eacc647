"""Which parts of a structure are prose, record fields or bookkeeping."""
