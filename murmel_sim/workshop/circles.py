"""The circle through three points, by which both readers and writers find arcs."""


def circle_through(a: complex, b: complex, c: complex) -> tuple[complex, float] | None:
    """Return the centre and the radius, or None if the points lie on a line."""
    if a in (b, c) or abs((w := (c - a) / (b - a)).imag) < 1e-9:
        return None
    centre = a + (b - a) * (w - abs(w) ** 2) / (2j * w.imag)
    return centre, abs(centre - a)
