"""Bringing up the Elija that ships. docs/raised.md describes the steps."""
