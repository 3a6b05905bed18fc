"""The memory's node."""

from elija_core.memory import Memory
from elija_ros.base import ElijaNode, run
from elija_ros.services import serve


class MemoryNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("memory")
        serve(self, Memory, self.core("elija_memory.core:SqliteMemory"))


if __name__ == "__main__":
    run(MemoryNode)
