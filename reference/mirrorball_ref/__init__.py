"""Executable specifications of Disco and the Julia Key Agreement.

Written to be read beside the papers. Nothing here runs in constant time, so use it to
check other code and never to protect data.
"""
