"""HTML pages, which share one look. Every value is escaped."""

from pathlib import Path
from typing import Any

import jinja2


def _shown(value: object) -> object:
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"
    return f"{value:,}" if isinstance(value, int) else "–" if value is None else value


def render(module: str, **values: Any) -> str:
    """Fill the template that lies beside a module's file and has its name."""
    template = Path(module).with_suffix(".html")
    loader = jinja2.FileSystemLoader([template.parent, Path(__file__).parent])
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["shown"] = _shown
    return environment.get_template(template.name).render(values)
