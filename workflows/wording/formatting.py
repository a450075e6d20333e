"""Numbers as people read them."""

from decimal import Decimal

from shortlist.core.numerics.intervals import Interval


def percent(share: float | None, decimals: int = 1) -> str:
    """A percentage that never rounds to “none” or “all” when it is neither.

    >>> percent(0.0323), percent(0.0001), percent(0.99999), percent(0), percent(None)
    ('3.2%', '<0.1%', '>99.9%', '0%', 'no data')
    """
    if share is None:
        return "no data"
    step = 10.0**-decimals
    if share < 1e-12 or share >= 1:
        return f"{max(share, 0):.0%}"
    if share * 100 < step / 2:
        return f"<{step:.{decimals}f}%"
    if share * 100 >= 100 - step / 2:
        return f">{100 - step:.{decimals}f}%"
    return f"{share:.{decimals}%}"


def three_digits(number: float) -> str:
    """
    >>> three_digits(0.019389), three_digits(0.0000254), three_digits(0.25), three_digits(0)
    ('0.0194', '0.0000254', '0.250', '0')
    """
    return f"{Decimal(f'{number:.2e}'):f}" if number else "0"


def with_interval(share: float | None, interval: Interval | None, decimals: int = 1) -> str:
    """
    >>> with_interval(0.05, (0.04, 0.062)), with_interval(None, None)
    ('5.0% (4.0% to 6.2%)', 'no data')
    """
    ends = f" ({' to '.join(percent(end, decimals) for end in interval)})" if interval else ""
    return percent(share, decimals) + ends


def interval_note(interval: Interval | None) -> str:
    return f" 95% interval: {' to '.join(percent(end, 2) for end in interval)}." if interval else ""


def counted(count: float, noun: str) -> str:
    """
    >>> counted(1, "name"), counted(2.0, "name"), counted(1.254, "name"), counted(3000, "class")
    ('1 name', '2 names', '1.25 names', '3,000 classes')
    """
    number = f"{count:,.2f}".rstrip("0").rstrip(".")
    return f"{number} {noun}{'' if number == '1' else 'es' if noun.endswith('s') else 's'}"
