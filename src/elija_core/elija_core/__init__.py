"""The values that Elija's nodes exchange, and the Protocols that their cores implement.

Bad input raises ``ValueError`` with one line that names the cause, in every package.
"""
