"""Runs one seat, or the parent that forks them. Its one argument is the plan, as JSON."""

import gc
import json
import sys
from importlib import import_module

from . import confine
from .line import Line
from .seat import Seat

plan = json.loads(sys.argv.pop())
sys.path += plan["libraries"]
for name in plan["preload"]:
    import_module(name)
if plan["forks"]:
    # Collecting the parent's objects would make each seat copy their pages.
    gc.freeze()
    confine.fork_seats()
line = Line()
sys.path.insert(sys.path.index(plan["libraries"][0]), plan["own_libraries"])
confine.limit(plan["megabytes"], plan["sandboxed"])
Seat(plan["submission"], plan["sandboxed"]).serve(line)
