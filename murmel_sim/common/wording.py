"""Small pieces of English."""


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "flight"), counted(2000, "flight")
    ('1 flight', '2,000 flights')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
