"""Reading users' tables and lists: records, probes, labelled cases and cURL commands."""
