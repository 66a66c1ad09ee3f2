"""How numbers and passages are written in pages and exports."""

from collections.abc import Sequence

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.formats.dataset import Span, pieces
from annotation.measures.estimate import Estimate

register = template.Library()


@register.filter
def number(value: float, digits: int = 2) -> str:
    return f"{round(value, digits) + 0:.{digits}f}"  # adding 0 turns -0.0 into 0.0


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def thousands(value: int) -> str:
    return f"{value:,}"


@register.filter
def interval(estimate: Estimate, digits: int = 2) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{number(estimate.low, digits)} to {number(estimate.high, digits)}"


@register.filter
def in_words(estimate: Estimate, digits: int = 3) -> str:
    if estimate.value is None:
        return f"undefined ({estimate.reason})"
    return number(estimate.value, digits) + (
        f" (95% interval {interval(estimate)})" if interval(estimate) else ""
    )


@register.filter
def short(estimate: Estimate, form: str = ".2f") -> str:
    """For a table cell, where the reason for an undefined value is its tooltip."""
    if estimate.value is None:
        return format_html('<abbr class="undefined" title="{}">undefined</abbr>', estimate.reason)
    return format(estimate.value, form)


@register.filter
def p_value(estimate: Estimate) -> str:
    if estimate.value is None:
        return "undefined"
    return "< 0.001" if estimate.value < 0.001 else number(estimate.value, 3)


@register.filter
def setting(value: object) -> object:
    """As `--set` takes it."""
    return ",".join(map(str, value)) if isinstance(value, list) else value


@register.simple_tag
def marked(context: str, spans: Sequence[Span]) -> SafeString:
    parts = [escape(piece) for piece in pieces(context, tuple(spans))]
    return mark_safe("".join(f"<mark>{part}</mark>" if at % 2 else part for at, part in enumerate(parts)))
