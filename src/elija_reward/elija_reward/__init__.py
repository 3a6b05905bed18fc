"""The reward that guides discovery: salience + diversity - sensitivity - effort."""
