"""The templates of pages that are handed out as files. Whatever fills them is escaped."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

_ENVIRONMENT = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


@cache
def template_in(package: str, name: str) -> Template:
    return _ENVIRONMENT.from_string(files(package).joinpath(name).read_text("utf-8"))
