"""The API engine: learns the requests that bring a template's text, and makes them with no browser.

``learning`` turns samples into a ``Recipe``, ``reading`` follows one on another page, and ``checking`` compares the
result with a browser's. A recipe keeps every explanation that fits its samples. Where those disagree, or a reply is
unlike any that was seen, the page goes to the browser and becomes one more sample.
"""
