"""Decides what may be fired or sent, so that a crawl changes nothing on a site."""
