"""Python runs this at the start of every process of a drill, which is how the product needs no test hook."""

import os

from drills import safeguards, traps

traps.lay()
if os.environ.get("DRILL_SHORT"):
    traps.shorten_waits()
if name := os.environ.get("DRILL_WITHOUT"):
    safeguards.SAFEGUARDS[name].take_out()
