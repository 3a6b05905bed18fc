"""Writes interfaces.md from the definitions: `python docs/interfaces.py`."""

from pathlib import Path

from elija_body import topics as body_topics
from elija_bringup.launch_plan import ARGUMENTS
from elija_ros import services, topics
from elija_ros.lessons import ACTION

PAGE = Path(__file__).with_suffix(".md")
DEFINITIONS = Path(__file__).parents[1] / "src" / "elija_msgs"
_SECOND_NAME = "The same, for the reward alone, since all clients get each reply. It is optional."


def page():
    parts = [
        "# ROS 2 interfaces",
        "`python docs/interfaces.py` writes this page from the definitions. Names are relative to"
        " the\ngraph's namespace. [ros.md](ros.md) tells how they fit together.",
        "## Topics",
        "Elija publishes reliably. A latched topic gives a late subscriber its last message.",
        table(["topic", "type", "latched", "carries"], topic_rows()),
        "## Services and the action",
        table(["name", "type", "does"], service_rows()),
        "## Launch arguments",
        table(
            ["argument", "default", "meaning"],
            [
                (f"`{n}`", default and f"`{default}`", text)
                for n, (default, text) in ARGUMENTS.items()
            ],
        ),
        "## Definitions",
    ]
    for kind in ("action", "srv", "msg"):
        for file in sorted(DEFINITIONS.glob(f"{kind}/*.{kind}")):
            parts.append(f"### {kind}/{file.stem}\n\n```\n{file.read_text().strip()}\n```")
    return "\n\n".join(parts) + "\n"


def topic_rows():
    for each in (*vars(topics).values(), *vars(body_topics).values()):
        if isinstance(each, topics.Topic):
            package, name = each.type.__module__.split(".")[0], each.type.__name__
            kind = link("msg", name) if package == "elija_msgs" else f"`{package}/{name}`"
            yield f"`{each.name}`", kind, "yes" if each.latched else "", each.about


def service_rows():
    yield f"`{ACTION}`", link("action", "Learn"), summary("action", "Learn")
    for protocol in services.OWNERS:
        for method in services.methods(protocol):
            name = method.type.__name__
            yield f"`{method.service}`", link("srv", name), summary("srv", name)
            if second := services.TRIALS.get(method.service):
                yield f"`{second}`", link("srv", name), _SECOND_NAME


def summary(kind, name):
    return (DEFINITIONS / kind / f"{name}.{kind}").read_text().splitlines()[0].removeprefix("# ")


def link(kind, name):
    return f"[{name}](#{kind}{name.lower()})"


def table(heads, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))


if __name__ == "__main__":
    PAGE.write_text(page())
