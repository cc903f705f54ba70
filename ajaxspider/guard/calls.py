"""A request taken apart: its parameters, and the operation that it calls."""

from dataclasses import dataclass

from ajaxspider.guard.endpoints import Endpoints
from ajaxspider.guard.operations import Operation, operation_of
from ajaxspider.guard.parameters import Fields, fields_of
from ajaxspider.page.http import PageRequest
from ajaxspider.words.phrases import name_parts


@dataclass(frozen=True)
class Call:
    """A request, taken apart."""

    url: str
    fields: Fields
    operation: Operation

    @classmethod
    def of(cls, request: PageRequest) -> "Call":
        fields = fields_of(request)
        return cls(request.url, fields, operation_of(request, fields))

    def says_read(self, endpoints: Endpoints) -> bool:
        """It is named get, list, search or the like."""
        if names := self.operation.calls:
            said = {name: endpoints.meaning(name, True) for name in names}
            # Beside a function such as getRows, a name that says nothing is that of its module.
            is_function = any(meaning == "read" and len(name_parts(name)) > 1 for name, meaning in said.items())
            return {*said.values()} <= ({"read", "noun", ""} if is_function else {"read"})
        return not self.operation.has_handle and endpoints.says_read(self.url, self.fields)
