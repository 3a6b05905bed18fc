"""Units smaller than a syllable: one motor target each, known by the caregiver's answers to it.

Here Elija chooses among them and strings them together. All the hearing is perception's.
"""
