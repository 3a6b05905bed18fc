"""What docs/live.md says can be set."""

import re
from pathlib import Path

from elija.graph.description import read_graph
from elija.settings import validated

PAGE = (Path(__file__).parents[1] / "docs" / "live.md").read_text()


def test_the_robots_file_is_valid(tmp_path):
    [text] = re.findall(r"^```yaml\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    (tmp_path / "robot.yaml").write_text(text)
    nodes = read_graph(tmp_path / "robot.yaml", "robot")
    assert {"capture", "player"} <= nodes.keys()
    assert validated("face", nodes["face"].core, nodes["face"].parameters).joints["mouth"]


def test_every_setting_exists():
    nodes = read_graph(setup="live") | read_graph(setup="eyes")
    named = re.findall(rf"`({'|'.join(nodes)})\.(?!sqlite)(\w+)`", PAGE)
    assert len(named) > 15
    for node, key in named:
        assert hasattr(validated(node, nodes[node].core, {}), key)
