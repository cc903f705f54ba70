"""Every number that decides what a crawl leaves undone on a guess.

Too low a number loses text, and too high a one wastes requests. tests/site/test_thresholds.py has a case for each,
which fails when it is halved or doubled. Limits on memory and time stand beside the code that they bound.
"""

# All backoffs. What was given up is tried again at this turn, and then at each doubling. Probes of an endless space
# find more links, so any fixed share of probes would never end.
FIRST_PROBE = 8

# URLs: pages in a row that bring nothing new, after which links like theirs are parked.
VIEW_MISSES = 8  # sorted, filtered and print views, which combine without end and seldom hold anything of their own
PAGE_MISSES = 20  # pages with a path of their own: more than one screen of a list may hold repeats
SERIES_MISSES = 60  # months or page numbers: a calendar may be empty for two years, and is walked both ways
ORDER_MISSES = 3  # orders of one list; a list that is cut short shows other rows in all but its default order or two
LABEL_LINES = 2  # that a view may drop for each new one, as its title and heading; with more it is a filter

# Lines that are the site's menus and footers, and so no gain.
FURNITURE_PAGES = 3  # at least; two pages share a line whenever a list quotes a post
FURNITURE_SHARE = 0.5  # of the site's pages
SECTION_PAGES = 20  # enough whatever the share, as a large site has a sidebar for each section

# Engines.
SAMPLES = 3  # pages of a template on which a cheaper engine has to lose nothing; the first two may be alike by chance
# As many rows show how a list's addresses are made, and as many equal documents that they are an application's shell.
IDENTIFIER_SAMPLES = 8  # samples with new values of an attribute, which is then an id; a status has fewer values
DISTRUST_DAYS = 30  # after a failure; a redesign of the site deserves another try, and a daily crawl should not retry

# Routes.
ROUTER_TRIES = 3  # scripted links that are clicked, to see whether a router takes them; a logo or a login may bypass it
ROUTE_SHARE = 0.7  # of a route's text, which its address must give; the rest may be dates and recommendations

# Controls: failures after which others like them are not fired. The less one failure tells, the more are needed.
HARMFUL_TRIES = 2  # it hung the page or tried to write; once may be the fault of one row
EXPECTED_TRIES = 2  # the failure was expected, as of a menu that is the same on the next page
ALIKE_TRIES = 3  # of controls with the same label, or with only weak signs of being controls
TOOL_TRIES = 4  # of sorting, editors, date pickers and popups, which come in sets and seldom hold text
KIND_TRIES = 8  # of controls that have only their markup in common
UNCLEAR_TRIES = 12  # of pairs of filters, which often choose no rows at all
EMPTY_ANSWERS = 30  # of rows that ask for data and get none: most posts have no replies
SITE_GUESSES = 40  # of all the weak signs and hovers of a site together, and of one idle kind on all its pages
IDLE_CONTROLS = 1000  # that do nothing at all: such a click is nearly free, and one cell among hundreds may open
FORM_ADDRESSES = 100  # that the combinations of one form's selects may lead to
REWARD = 2  # where one success does not settle it, each adds this many times the allowance
PATIENT_ROOM = 10  # times the allowance, on a patient pass and for rows that cost no request

# Lists that keep giving rows: how many times the default AJAX_MAX_STATES they get.
INSTALMENTS = 5  # a list that names no end may have none, and each step is a request
STATED_INSTALMENTS = 20  # one that states its total ends, but its data has to fit in memory

# Series: firings in a row that bring nothing new, after which a control is not fired again.
EMPTY_PAGES = 3  # of a pager; deleted rows may empty a page or two
LONG_GAP = 12  # of a calendar, whose events may be a year apart, and of a pager whose rows were pushed onward
IDLE_SCROLLS = 60  # a long article may stand above the comments that scrolling loads
