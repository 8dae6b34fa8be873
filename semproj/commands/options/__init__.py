"""What each command takes. A field of a record here is an option, and an argument of the API.

`--help` reads this package, so it imports nothing heavy.
"""
