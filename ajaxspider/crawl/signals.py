"""The signals that ajaxspider sends."""

# A request will not be made. Arguments: request, and reason, as in the stat ajax/dropped/<reason>.
url_dropped = object()
# A link was not followed because of the guard or a rule. Arguments: page_url, and refusal, a Refusal.
link_refused = object()
