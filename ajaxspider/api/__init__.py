"""``ajaxspider.read``: one page from a script or a notebook. The crawl behind it runs in a helper process."""
