"""The failure that users are meant to read."""


class VidstyleError(Exception):
    """Something about the input, the options or the machine is wrong; the message says what, in one line."""
