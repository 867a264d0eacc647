"""Turning a config into what a run needs: its inputs, its judge, its generator and its plan."""
