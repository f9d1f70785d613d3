"""Reliability plots, as SVG that a Markdown page can show. Plotly needs a browser to write an image."""

from collections.abc import Mapping
from html import escape

from classifiers.posts.evaluation.figures import Figure

_SIDE, _LEFT, _TOP, _PANEL = 260, 60, 40, 350
_INK = "#1f5fa8"


def reliability_svg(figures: Mapping[str, Figure]) -> str:
    panels = "\n".join(
        f'<g transform="translate({_LEFT + index * _PANEL} {_TOP})">{_panel(title, figure)}</g>'
        for index, (title, figure) in enumerate(figures.items())
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_PANEL * len(figures)}" height="{_PANEL}" '
        'font-family="sans-serif" font-size="12" text-anchor="middle">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{panels}\n</svg>\n'
    )


def _panel(title: str, figure: Figure) -> str:
    middle = _SIDE / 2
    points = [(said * _SIDE, (1 - was) * _SIDE, size) for said, was, size in figure.curve]
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y, _ in points)
    parts = [
        f'<text x="{middle}" y="-18" font-weight="bold">{escape(title)}</text>',
        f'<rect width="{_SIDE}" height="{_SIDE}" fill="none" stroke="#999"/>',
        f'<path d="M0 {_SIDE}L{_SIDE} 0" stroke="#999" stroke-dasharray="4"/>',
        f'<text x="{middle}" y="{_SIDE + 38}">probability of urgent, as given</text>',
        f'<text transform="translate(-44 {middle}) rotate(-90)">share that was urgent</text>',
        f'<polyline points="{line}" fill="none" stroke="{_INK}"/>',
    ]
    for tick in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<text x="{tick * _SIDE}" y="{_SIDE + 20}">{tick}</text>')
        parts.append(f'<text x="-22" y="{(1 - tick) * _SIDE + 4}">{tick}</text>')
    for x, y, size in points:
        radius = 2 + 14 * (size / figure.estimate.count) ** 0.5
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{_INK}" fill-opacity="0.6"/>')
    return "\n".join(parts)
