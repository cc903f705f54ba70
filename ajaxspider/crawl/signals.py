"""The signals that ajaxspider's components send to each other."""

# A request will not be made. Arguments: request, and reason, as in the stat ajax/dropped/<reason>.
url_dropped = object()
# A link was not followed because of the guard or a rule. Arguments: page_url, and refusal, a Refusal.
link_refused = object()
# A page links to a file, which may or may not be read. Arguments: page_url, url and label.
file_offered = object()
# A page has been read, with or without a browser. Arguments: request, and exploration.
page_explored = object()
# A long page is still being explored. Arguments: request, and an exploration with only its latest states.
page_progressed = object()
# The crawl has ended. Each receiver returns its rows of the summary: a dict of texts, by label. A text may have lines.
summarising = object()
