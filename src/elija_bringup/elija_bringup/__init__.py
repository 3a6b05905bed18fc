"""The `elija` command, and the Python calls behind it (see ``elija_bringup.api``)."""
