"""Lists task files among a project's spiders. A file is read only when its spider starts."""

import warnings
import zipfile
from collections.abc import Iterable
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.spiderloader import SpiderLoader
from scrapy.utils.conf import closest_scrapy_cfg

TASKS_DIR = "tasks"


class TaskLoader(SpiderLoader):
    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        folders: list[Traversable] = []
        if "ajaxspider.spiders" in settings.getlist("SPIDER_MODULES"):
            folders.append(files("ajaxspider.tasks"))
        named = settings.get("AJAX_TASKS_DIR")
        own = Path(closest_scrapy_cfg()).parent / Path(named or TASKS_DIR).expanduser()
        folders += (deployed := _in_eggs(settings.getlist("SPIDER_MODULES"), str(named or TASKS_DIR)))
        if own.is_dir():
            folders.append(own)
        elif named and not deployed:
            warnings.warn(f"AJAX_TASKS_DIR is {own}, which is not a folder", stacklevel=1)
        self.tasks = {
            file.name[: -len(".toml")]: (folder, file.name)
            for folder in folders
            for file in folder.iterdir()
            if file.name.lower().endswith(".toml") and not file.name.startswith((".", "~"))
        }
        for name in self.tasks.keys() & super().list():
            folder, file_name = self.tasks.pop(name)
            warnings.warn(f"{folder / file_name} is ignored, as a Python spider has its name: rename it", stacklevel=1)

    def load(self, spider_name: str) -> type[Spider]:
        if spider_name not in self.tasks:
            return super().load(spider_name)
        from ajaxspider.tasks.spider import TaskSpider

        folder, file_name = self.tasks[spider_name]
        return type("TaskSpider", (TaskSpider,), {"name": spider_name, "folder": folder, "file_name": file_name})

    def list(self) -> list[str]:
        return [*super().list(), *self.tasks]


def _in_eggs(modules: Iterable[str], name: str) -> list[Traversable]:
    """The folder of that name in the egg that Scrapyd runs a project from."""
    packages = (files(module.partition(".")[0]) for module in modules)
    folders = (zipfile.Path(it.root, f"{name}/") for it in packages if isinstance(it, zipfile.Path))
    return [folder for folder in folders if folder.exists()]
