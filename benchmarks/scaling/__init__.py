"""How time and memory grow with the input: `elija bench --scaling` and `--soak`."""
