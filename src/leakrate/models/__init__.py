"""Calls to a judge or generator model."""
