"""The ``ajaxspider`` program: Scrapy's commands with the bundled settings, in any folder."""

import os
import sys

from scrapy.cmdline import execute
from scrapy.utils.project import get_project_settings


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "ajaxspider.settings"
    settings = get_project_settings()
    # genspider then writes to the current folder, not into the installed package.
    settings.set("NEWSPIDER_MODULE", "")
    execute(sys.argv, settings)
