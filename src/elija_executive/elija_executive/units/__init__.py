"""Units smaller than a syllable: one motor target each, known by what she says in answer to it.

Here Elija chooses among them and strings them together. All the hearing is perception's.
"""
