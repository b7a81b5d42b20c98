"""Every sentence of a result, built from the facts that the analyses give.

Each module has a function that takes a result without words and a `Context`, and gives the same
result with its statements and findings.
"""
