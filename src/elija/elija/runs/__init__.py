"""A run: its recipe, its folder, who teaches it, and the files that are made from it."""
