"""The default crawl stores what one without shortcuts stores, or says that it may not have."""

import os

import pytest

from tests.support import random_sites
from tests.support.random_sites import RandomSite
from tests.support.reference import NO_SHORTCUTS, lines_by_page, losses

SEEDS = range(int(os.environ.get("RANDOM_SITES", 2)))


def missing(site, run, server):
    pages = lines_by_page(run)
    return {(address, line) for address, line in site.facts if line not in pages[server.url + address]}


def both_crawls(project, server):
    """Returns the runs and their counts of requests. Each has its own store, so neither learns from the other."""
    reference = project.crawl(server.url, AJAX_STORE=project.store + ".reference", **NO_SHORTCUTS)
    most = len(server.seen)
    return project.crawl(server.url), reference, len(server.seen) - most, most


@pytest.mark.parametrize("seed", SEEDS)
def test_figures_times_and_order_are_content(project, server, seed):
    site = RandomSite(server, seed, random_sites.SERVED)
    run, reference, requests, most = both_crawls(project, server)
    assert missing(site, reference, server) == missing(site, run, server) == set()
    assert losses(run, reference).silent == set()
    assert requests < most - 50
    assert "Complete?     Not certain" in run.log
    assert "Complete?     Yes" in reference.log


@pytest.mark.browser
def test_one_attribute_makes_another_page(project, server):
    site = RandomSite(server, 0, random_sites.SCRIPTED)
    run, reference, _, _ = both_crawls(project, server)
    assert missing(site, reference, server) == set()
    assert losses(run, reference).facts == set()
    assert "Not rendered" in run.log
    assert "Not rendered" not in reference.log


def test_the_measure_notices_a_page_that_was_lost_in_silence(project, server):
    server["/"], server["/more"] = "<a href=/more>More</a>", "<p>High water 03:20"
    reference = project.crawl(server.url, **NO_SHORTCUTS)
    assert losses(project.crawl(server.url, DEPTH_LIMIT=-1), reference).silent == {
        (f"{server.url}/more", "high water 03:20")
    }


def test_an_unknown_shortcut_is_named(project, server):
    run = project.crawl(server.url, AJAX_SHORTCUTS="parking,twins")
    assert run.code == 1
    assert "AJAX_SHORTCUTS has 'twins', and may list only parking, served, fast, shared" in run.log
    assert "Traceback" not in run.log
