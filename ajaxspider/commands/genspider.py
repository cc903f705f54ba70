"""scrapy genspider, with the template "ajax" beside the usual ones."""

import argparse
from pathlib import Path

from scrapy.commands import genspider

TEMPLATES = Path(__file__).parent.parent / "templates"


class Command(genspider.Command):
    wants_ours = False

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        shadowed = Path(super().templates_dir, "ajax.tmpl").exists()
        self.wants_ours = not (shadowed or opts.list) and (opts.dump or opts.template) == "ajax"
        super().run(args, opts)
        if opts.list and not shadowed:
            print("  ajax")

    @property
    def templates_dir(self) -> str:
        return str(TEMPLATES) if self.wants_ours else super().templates_dir
