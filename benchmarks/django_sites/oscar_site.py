"""A shop, with django-oscar."""

import common
import oscar
from common import *  # noqa: F403
from django.apps import apps
from oscar.defaults import *  # noqa: F403

INSTALLED_APPS = [*oscar.INSTALLED_APPS, "sorl.thumbnail"]
INSTALLED_APPS.remove("django.contrib.admin")
MIDDLEWARE = [*common.MIDDLEWARE, "oscar.apps.basket.middleware.BasketMiddleware"]
TEMPLATES = common.templates(
    [], "oscar.apps.search.context_processors.search_form", "oscar.core.context_processors.metadata"
)
ROOT_URLCONF = common.Urls(lambda: apps.get_app_config("oscar").urls[0])
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}}
OSCAR_PRODUCTS_PER_PAGE = 5


def fill(marks):
    from django.core.management import call_command
    from oscar.apps.catalogue.categories import create_from_breadcrumbs

    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    books, partner = create("catalogue.ProductClass", name="Books"), create("partner.Partner", name="Store")
    for number, (title, text) in enumerate(zip(marks[::2], marks[1::2], strict=True)):
        product = create("catalogue.Product", product_class=books, title=title, description=text)
        product.categories.add(create_from_breadcrumbs(("Novels", "Poems", "Plays")[number % 3]))
        create(
            "partner.StockRecord", product=product, partner=partner, partner_sku=title, price=5 + number, num_in_stock=3
        )
    call_command("rebuild_index", interactive=False)
