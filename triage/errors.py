class Refused(Exception):
    """An action that cannot be done. The message says why, in words fit to show the person who asked."""


class Gone(Refused):
    """It was erased while the request waited for its lock."""


class AlreadyClaimed(Refused):
    pass


class CaseChanged(Refused):
    pass
