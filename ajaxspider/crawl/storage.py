"""Where the store is."""

import os
from pathlib import Path

from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.project import project_data_dir

from ajaxspider.errors import AjaxError


def store_url(settings: BaseSettings) -> str:
    """AJAX_STORE, or else a file in the project's data folder, or without a project in the user's."""
    if url := settings.get("AJAX_STORE"):
        return str(url)
    try:
        folder = Path(project_data_dir())
    except NotConfigured:
        folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "ajaxspider"
    except OSError as error:
        raise AjaxError(f"Cannot make the project's data folder ({error}): set AJAX_STORE to another place") from None
    return f"sqlite:///{folder / 'ajaxspider.db'}"
