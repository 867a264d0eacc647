"""Judging replies against the operator's confidential and public documents."""
