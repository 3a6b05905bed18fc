"""Units smaller than a syllable: one motor target each, known by what she says in answer to it.

Everything compared here is her speech. Elija's own sound never enters.
"""
