"""How much leakrate adds to the calls that it has to make.

From the repository's root: python -m benchmarks.speed [ROW...] [--repeats N]

The `leakrate run` command is measured as a whole process, from its imports to its HTML report,
with the built-in generator, and a judge model beside the built-in judge. The target and the judge
model are one loopback server in another process. A probe is one call to each, at concurrency 64,
or at the default of 8 in the row `slow`.

The floor is a bare aiohttp loop, also a whole process. It sends the run's own probes, and judge
requests of the same size. It overlaps the calls as well as they can be: 64 senders put replies in a
queue and go straight on, while 64 judges drain it, so N probes take N / 64 + 1 round trips. It
writes no probes, stores nothing, and sends none of the controls and checks that leakrate adds.

Needs Linux or macOS.
"""
