class Refused(Exception):
    """An action that cannot be done. The message says why, in words fit to show the person who asked."""


class AlreadyClaimed(Refused):
    pass


class CaseChanged(Refused):
    pass
