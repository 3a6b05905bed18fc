"""What pip and colcon are told, and Elija where there is no ROS 2."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement

from elija.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = sorted(manifest.parent.name for manifest in ROOT.glob("src/*/package.xml"))
ROS = r"\w+_msgs|rclpy|rcl_interfaces|launch|launch_ros"
IN_ROSDEP = "jinja2|numpy|psutil|pydantic|scipy|sklearn|soundfile|tqdm|yaml"

BARE = f"""
import importlib, re, sys

class Absent:
    def find_spec(name, *_):
        if re.fullmatch(r"{ROS}|distributed|matplotlib|PIL|sounddevice|torch", name):
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path.insert(0, Absent)
from elija import cli
for command in {list(COMMANDS)}:
    importlib.import_module(f"elija.commands.{{command}}")
learn = ["learn", "--out", sys.argv[1]]
assert cli.main(learn) == 1
assert cli.main([*learn, "--in-process", "--words", sys.argv[2]]) == 0
"""


@pytest.mark.parametrize("package", PACKAGES)
def test_a_manifest_names_all_that_rosdep_knows_of_what_is_imported(package):
    folder = ROOT / "src" / package
    manifest = ElementTree.parse(folder / "package.xml").getroot()
    keys = [each.text for each in manifest if each.tag in ("depend", "exec_depend")]
    sources = "".join(file.read_text() for file in (folder / package).rglob("*.py"))
    imports = rf"^\s*(?:from|import) (elija\w*|{ROS}|{IN_ROSDEP})\b"
    imported = set(re.findall(imports, sources, re.MULTILINE))
    assert imported - {package} <= {key.removeprefix("python3-") for key in keys}
    assert not [key for key in keys if key.endswith("-pip")], "Ubuntu refuses pip outside a venv"


@pytest.mark.parametrize("package", PACKAGES)
def test_a_packages_tests_need_only_that_package_and_what_it_depends_on(package):
    folder = ROOT / "src" / package
    needs = {package, *(each.text for each in ElementTree.parse(folder / "package.xml").getroot())}
    sources = "".join(file.read_text() for file in folder.glob("test/*.py"))
    imports = r"^\s*(?:from|import) (elija\w*|benchmarks|tools)\b"
    assert set(re.findall(imports, sources, re.MULTILINE)) <= needs


def test_the_wheel_holds_every_python_package():
    wanted = [f"src/{name}/{name}" for name in PACKAGES if name != "elija_msgs"]
    assert PROJECT["tool"]["scikit-build"]["wheel"]["packages"] == wanted


@pytest.mark.parametrize(
    ("system", "machine", "has_ros"),
    [("linux", "x86_64", True), ("linux", "aarch64", False), ("darwin", "x86_64", False)],
)
def test_ros_is_asked_for_only_where_it_has_wheels(system, machine, has_ros):
    lines = PROJECT["project"]["dependencies"] + PROJECT["build-system"]["requires"]
    markers = [Requirement(line).marker for line in lines if line.startswith("ros-")]
    platform = {"sys_platform": system, "platform_machine": machine}
    assert {marker.evaluate(platform) for marker in markers} == {has_ros}


def test_with_no_ros_and_no_extra_it_learns_in_process(copied, tmp_path):
    (words := tmp_path / "words.txt").write_text("bye")
    done = subprocess.run([sys.executable, "-c", BARE, copied, words], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"ROS 2 is not installed here" in done.stderr and (copied / "words/bye.wav").exists()
