"""Hearing the caregiver's speech as Elija's units: fitting, adapting, decoding and comparing.

Everything here is her speech. Neither Elija's own sound nor a motor pattern ever enters.
"""
