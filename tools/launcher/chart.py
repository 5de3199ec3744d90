"""Draws docs/benchmark.svg from the first table of figures in docs/benchmark.md.

To rewrite it, run `python3 -m launcher.chart` in tools/.
"""

import math
import re

from launcher.layout import ROOT

PAGE = ROOT / "docs/benchmark.md"
CHART = PAGE.with_suffix(".svg")

_LEFT, _TOP, _BAR, _HEIGHT = 44, 46, 32, 220


def draw() -> str:
    rows = re.findall(r"(?m)^\| (q\d+) \| \d+ / \d+ \| ([\d.]+)x \|", PAGE.read_text("utf-8"))
    ratios: dict[str, float] = {}
    for query, ratio in rows:
        ratios.setdefault(query, float(ratio))
    top = 2 * math.ceil(max(ratios.values()) / 2)
    width, base = _LEFT + _BAR * len(ratios) + 12, _TOP + _HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {base + 28}" '
        'font-family="sans-serif" font-size="11" text-anchor="middle" fill="#222">',
        f'<rect width="{width}" height="{base + 28}" fill="#fff"/>',
        f'<text x="{width // 2}" y="22" font-size="14">'
        "Nexmark from JSON files: stock Flink's CPU time over Millrace's</text>",
    ]
    for level in range(0, top + 1, 2):
        y = base - _HEIGHT * level / top
        parts.append(f'<path d="M{_LEFT} {y:.0f}H{width - 12}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 18}" y="{y + 4:.0f}">{level}x</text>')
    for index, (query, value) in enumerate(ratios.items()):
        x, height = _LEFT + _BAR * index + _BAR // 2, round(_HEIGHT * value / top)
        parts.append(f'<path d="M{x} {base}v-{height}" stroke="#2b6cb0" stroke-width="22"/>')
        parts.append(f'<text x="{x}" y="{base - height - 4}">{value:.1f}</text>')
        parts.append(f'<text x="{x}" y="{base + 16}">{query}</text>')
    return "\n".join([*parts, "</svg>", ""])


if __name__ == "__main__":
    CHART.write_text(draw(), "utf-8")
