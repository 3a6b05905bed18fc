"""An executive that lingers in the brief stages, so that a kill can find it there."""

import time

from elija_core.lesson import Stage
from elija_executive.core import Executive

BRIEF = (Stage.CLUSTER, Stage.RECOMBINE, Stage.NAME)


class Unhurried(Executive):
    def __init__(self, settings, *, report, **peers):
        def linger(state):
            report(state)
            time.sleep(0.2 * (state.stage in BRIEF and state.done < state.total))

        super().__init__(settings, report=linger, **peers)
