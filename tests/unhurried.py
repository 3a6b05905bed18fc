"""An executive that lingers, so that a kill finds it in the stage at which that was aimed."""

import os
import time
from pathlib import Path

from elija_core.lesson import Stage
from elija_executive.core import Executive

BRIEF = (Stage.CLUSTER, Stage.RECOMBINE, Stage.NAME)


class Unhurried(Executive):
    def __init__(self, settings, *, report, **peers):
        def linger(state):
            report(state)
            brief = state.stage in BRIEF and state.done < state.total
            time.sleep(0.2 if brief else float(os.environ["ELIJA_LINGER_S"]))
            # The rest of the course may not need the node that is away, and would end without it.
            while Path(os.environ["ELIJA_AWAY"]).exists():
                time.sleep(0.02)

        super().__init__(settings, report=linger, **peers)
