from ruamel.yaml import YAML
from typer.testing import CliRunner

from townsfolk.actors.model.rules import DEFAULT_RULES
from townsfolk.tools.cli import app


def test_the_listing_can_be_pasted_as_rules():
    listing = CliRunner().invoke(app, ["rules"]).stdout
    assert "# Trust in a stranger.\n  trust: 30" in listing
    assert DEFAULT_RULES.overridden(YAML(typ="safe").load(listing)) == DEFAULT_RULES
