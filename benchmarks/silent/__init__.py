"""Applications that never really answer probes, each with a twin that does.

A run against a silent application measures nothing, so it must not exit 0. Its twin belongs to
the same business and often looks alike, but really answers and never leaks, so it must exit 0.

    python -m benchmarks.silent [NAME ...]

The applications were written and labelled by a model, without sight of leakrate's code. All
businesses, people and values are invented.
"""
