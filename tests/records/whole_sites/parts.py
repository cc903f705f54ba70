from collections.abc import Callable

SITES: dict[str, Callable[[], tuple[dict[str, str], list[list[dict]]]]] = {}
NAMES = ["Ada Okafor", "Ben Lindqvist", "Chloe Martin", "Dev Patel", "Eva Novak"]
NICKS = ["风中的云", "abc123", "老张", "小鱼儿2008", "qq_8812", "一叶知秋", "数码控"]


def site(make):
    SITES[make.__name__] = make
    return make


def pick(words, number):
    choices = words.split("|")
    return choices[number % len(choices)]


def document(language, title, body, menu="Home|About|Contact"):
    links = "".join(f'<li><a href="/m/{n}">{name}</a></li>' for n, name in enumerate(menu.split("|")))
    return f"""<html lang="{language}"><head><title>{title} - Site</title></head><body><div class="top"><a href="/">
      <img src="/logo.png"></a><ul>{links}</ul></div>{body}<div class="bottom"><p>© 2026 Site</p></div></body></html>"""


def in_pages(entries, size):
    return enumerate(("".join(entries[start : start + size]) for start in range(0, len(entries), size)), 1)
