import pytest

from ajaxspider.attachments.formats import read
from tests.support.documents import pdf


@pytest.fixture
def text_of(tmp_path):
    def text_of(*pages, **options):
        contents = read(pdf(*pages, **options), tmp_path)
        assert contents.problem is None
        return contents.text

    return text_of
