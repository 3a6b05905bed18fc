"""Unit HMMs: Viterbi training, speaker adaptation, Viterbi decoding, and comparing utterances.

Everything here is the caregiver's speech. Neither Elija's sound nor a motor pattern ever enters.
"""
