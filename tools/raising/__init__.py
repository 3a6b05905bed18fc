"""Bringing up the Elija that ships. tools/README.md describes the steps."""
