"""The signals that ajaxspider sends."""

# A request will not be made. Arguments: request, and reason, as in the stat ajax/dropped/<reason>.
url_dropped = object()
