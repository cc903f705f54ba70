"""scrapy-playwright, written for the shop: only products meet the browser, with exact waits and no images."""

import shutil
from itertools import count

from scrapy import Request, Spider


def is_image(request):
    return request.resource_type == "image"


class ShopPlaywrightSpider(Spider):
    name = "shop_playwright"
    custom_settings = {
        "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
        "PLAYWRIGHT_ABORT_REQUEST": is_image,
        "PLAYWRIGHT_LAUNCH_OPTIONS": {
            "executable_path": shutil.which("chromium-headless-shell") or shutil.which("chromium")
        },
    }

    async def start(self):
        yield Request(self.url)

    def parse(self, response):
        yield from response.follow_all(css="a.list")
        meta = {"playwright": True, "playwright_include_page": True}
        yield from response.follow_all(css="a.product", callback=self.parse_product, meta=meta)

    async def parse_product(self, response):
        page = response.meta["playwright_page"]
        try:
            for number in count(1):
                if response.css("#reviews"):
                    await page.wait_for_selector(f"#reviews[data-shown='{number}']")
                yield {"text": await page.inner_text("main")}
                if not (button := await page.query_selector("#reviews button")):
                    break
                await button.dispatch_event("click")
        finally:
            await page.close()
