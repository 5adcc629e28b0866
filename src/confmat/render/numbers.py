"""Numbers as a reader sees them."""

import math
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Any

from confmat.labels.identity import jsonable
from confmat.stats.interval import Interval
from confmat.stats.spread import Variation
from confmat.typing import EstimateDict, JsonNumber


def figure(value: float, digits: int = 3) -> str:
    """A metric. Only a value of exactly 0 or 1 is shown as 0.000 or 1.000."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else str(float(value))
    if abs(value) >= 100:
        return f"{value:,.{max(digits - 2, 0)}f}"
    if 0 < abs(value) < 10.0**-digits / 2:
        decimals = -math.floor(math.log10(abs(value)))
        return f"{value:.{decimals}f}" if decimals <= 8 else f"{value:.0e}"
    while value < 1 and round(value, digits) == 1 and digits < 7:
        digits += 1
    return f"{value + 0.0:.{digits}f}"


def signed_figure(value: float, digits: int = 3) -> str:
    return f"+{figure(value, digits)}" if value > 0 else figure(value, digits)


def digits_between(one: float, other: float) -> int:
    """The fewest decimals that show how far apart two values are, to within a fifth."""
    gap = one - other
    shows = (digits for digits in range(3, 10) if abs(round(one, digits) - round(other, digits) - gap) <= abs(gap) / 5)
    return next(shows, 3) if math.isfinite(gap) else 3


def from_to(before: float, after: float) -> str:
    digits = digits_between(before, after)
    return f"from {figure(before, digits)} to {figure(after, digits)}"


def bounds_text(interval: Interval) -> str:
    """With enough digits to tell the ends apart."""
    low, high = interval.low, interval.high
    if math.isnan(low):
        return ""
    digits = next((digits for digits in range(3, 7) if figure(low, digits) != figure(high, digits)), 3)
    return f"{figure(low, digits)} to {figure(high, digits)}"


def interval_text(interval: Interval) -> str:
    bounds = bounds_text(interval)
    return f"{figure(interval.value)} ({bounds})" if bounds else figure(interval.value)


def brief(interval: Interval) -> str:
    """For a table's cell, with only the digits that it takes to tell the ends apart."""
    if math.isnan(interval.low):
        return figure(interval.value)
    digits = next((digits for digits, width in ((2, 0.02), (3, 0.002)) if interval.high - interval.low >= width), 4)
    return f"{figure(interval.value)} [{interval.low:z.{digits}f}, {interval.high:z.{digits}f}]"


def p_figure(p_value: float | None) -> str:
    if p_value is None or math.isnan(p_value):
        return "undefined"
    return "< 0.0001" if p_value < 1e-4 else f"{p_value:.2g}"


def p_text(p_value: float | None) -> str:
    text = p_figure(p_value)
    return f"p = {text}" if text[0].isdigit() else f"p {text}"


def count_text(count: float) -> str:
    """All the digits of a count, never `1e+02`. Sums of weights get a few decimals."""
    if not math.isfinite(count):
        return figure(count)
    if count == int(count):
        return f"{int(count):,}"
    if abs(count) >= 100:
        return f"{count:,.1f}"
    return f"{count:.2f}" if abs(count) >= 0.1 else f"{count:.2g}"


def fraction_text(fraction: tuple[float, float] | None) -> str:
    return "/".join(map(count_text, fraction or ()))


def signed_count(count: float, minus: str = "-") -> str:
    if count < 0:
        return minus + count_text(-count)
    return f"+{count_text(count)}" if count else "0"


def percent(share: float, decimals: int = 1) -> str:
    """Only all or nothing is shown as 100% or 0%."""
    if math.isnan(share):
        return "–"
    if share in (0, 1):
        return f"{share:.0%}"
    step, text = 10.0**-decimals, f"{100 * share:.{decimals}f}"
    if float(text) == 0:
        return f"<{step:g}%"
    return f">{100 - step:g}%" if float(text) == 100 else f"{text}%"


def percent_range(interval: Interval, confidence: float | None = None) -> str:
    """In brackets after a space, or nothing if there is no interval."""
    if math.isnan(interval.low):
        return ""
    named = "" if confidence is None else f"{level(confidence)} interval: "
    return f" ({named}{percent(interval.low)} to {percent(interval.high)})"


def level(confidence: float) -> str:
    return f"{100 * confidence:g}%"


def threshold_text(threshold: float, next_lower: float) -> str:
    """The shortest number that flags the same rows: it must stay above the next lower score."""
    exact = Decimal(repr(threshold))
    for digits in range(4, 17) if exact.is_finite() else ():
        if next_lower < (short := float(Context(digits, ROUND_FLOOR).plus(exact))) <= threshold:
            return repr(short).removesuffix(".0")
    return repr(threshold).removesuffix(".0")


def rounded_threshold(threshold: float) -> str:
    """Where the scores that lie near it are not known."""
    return repr(float(f"{threshold:.6g}")).removesuffix(".0")


def round_values(low: float, high: float, most: int) -> list[float]:
    """Up to `most` from `low` to `high`, in steps of 1, 2 or 5 times a power of ten."""
    least = (high - low) / (most - 1)
    if not 0 < least < math.inf:
        return []
    power = Decimal(10) ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if float(power * factor) >= least * (1 - 1e-9))
    first, last = math.ceil(Decimal(repr(low)) / step), math.floor(Decimal(repr(high)) / step)
    return [float(step * count) for count in range(first, last + 1)]


def json_number(value: float) -> JsonNumber:
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    return None if math.isnan(value) else value


def json_interval(interval: Interval) -> EstimateDict:
    found: EstimateDict = {
        "value": json_number(interval.value),
        "low": json_number(interval.low),
        "high": json_number(interval.high),
        "method": interval.method,
    }
    if interval.p_value is not None:
        found["p_value"] = json_number(interval.p_value)
    if interval.standard_error is not None:
        found["standard_error"] = json_number(interval.standard_error)
    return found


def json_variation(found: Variation) -> dict[str, Any]:
    numbers = {name: json_number(getattr(found, name)) for name in ("mean", "sd", "lowest", "highest")}
    ends = {"lowest_group": jsonable(found.lowest_group), "highest_group": jsonable(found.highest_group)}
    return {**numbers, **ends, "groups": found.groups}
