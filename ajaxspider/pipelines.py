"""Item pipelines."""

from typing import Any


class StorePipeline:
    def process_item(self, item: Any) -> Any:
        return item
