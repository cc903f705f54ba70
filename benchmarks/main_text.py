"""Score the main text of lone pages beside trafilatura's, on two public sets. These are the pages that it was tuned on.

Give clones of github.com/Murrough-Foley/web-content-extraction-benchmark and of
github.com/immortal-autumn/Chinese-Web-Content-Extraction-Dataset. A page's score is the F1 of its words.
"""

import argparse
import gzip
import json
import re
import subprocess
import time
from collections import Counter
from datetime import datetime
from hashlib import sha256
from statistics import mean

import trafilatura

from ajaxspider.content.main_text import main_text_of
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from benchmarks.harness import print_header, print_row

COPIES = {"0667", "4403"}  # versions of pages of another split


def git(clone, *arguments):
    return subprocess.check_output(["git", "-C", clone, *arguments])


def wcxb(clone, are_articles, count):
    """A fixed sample of the split ``dev``, from the domains that no other split has."""
    files = json.loads(git(clone, "show", "HEAD:metadata.json"))["files"]
    others = {it["domain"] for it in files.values() if it["split"] != "dev"}
    names = {
        name
        for name, it in files.items()
        if it["split"] == "dev" and it["domain"] not in others and (it["page_type"] == "article") == are_articles
    }
    for name in sorted(names - COPIES, key=lambda name: sha256(name.encode()).digest())[:count]:
        html = gzip.decompress(git(clone, "show", f"HEAD:dev/html/{name}.html.gz")).decode("utf-8-sig", "replace")
        truth = json.loads(git(clone, "show", f"HEAD:dev/ground-truth/{name}.json"))["ground_truth"]
        yield html, truth["main_content"] or ""


def chinese(clone):
    for name in git(clone, "ls-tree", "--name-only", "HEAD:original").decode().splitlines():
        saved = git(clone, "show", f"HEAD:original/{name}")
        try:
            html = saved.decode("utf-8-sig")
        except UnicodeDecodeError:
            html = saved.decode("gb18030", "replace")
        yield html, git(clone, "show", f"HEAD:cleaned/{name.removesuffix('.html')}.txt").decode("utf-8-sig", "replace")


def words(text):
    """In Chinese, each character with the one after it."""
    return Counter(re.findall(r"(?=([一-鿿]{2}))", text) + re.findall(r"[^\W一-鿿]+", text.lower()))


def f1(found, truth):
    found, truth = words(found), words(truth)
    return 2 * (found & truth).total() / (found.total() + truth.total()) if found or truth else 1.0


def ours(html):
    reply = PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode())
    return main_text_of([Document("http://example.test/", reply).state()], datetime.now()).text


def theirs(html):
    return trafilatura.extract(html, include_comments=False) or ""


def scored(extract, pages):
    started = time.process_time()
    texts = [extract(html) for html, _ in pages]
    seconds = time.process_time() - started
    return mean(f1(text, truth) for text, (_, truth) in zip(texts, pages, strict=True)), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wcxb")
    parser.add_argument("chinese")
    options = parser.parse_args()
    print_header("Pages", "Count", "ajaxspider", "trafilatura", "Time ÷ trafilatura's")
    for name, source in {
        "Articles": wcxb(options.wcxb, True, 200),
        "Forums, shops, lists and manuals": wcxb(options.wcxb, False, 250),
        "Chinese articles": chinese(options.chinese),
    }.items():
        pages = list(source)
        (own, seconds), (peer, peer_seconds) = scored(ours, pages), scored(theirs, pages)
        print_row(name, len(pages), f"{own:.3f}", f"{peer:.3f}", f"{seconds / peer_seconds:.1f}")


if __name__ == "__main__":
    main()
