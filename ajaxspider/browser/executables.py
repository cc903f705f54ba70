"""Lists the programs on this machine that may be a Chromium. Which of them starts is found out by starting it."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

# For each of Playwright's channels: the names on PATH, and where its installer puts it on macOS and on Windows.
CHANNELS = {
    "chromium-headless-shell": ("chromium-headless-shell", "chrome-headless-shell"),
    "chromium": ("chromium", "chromium-browser", "/Applications/Chromium.app/Contents/MacOS/Chromium"),
    "chrome": (
        *("google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome"),
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "$PROGRAMFILES/Google/Chrome/Application/chrome.exe",
        "$LOCALAPPDATA/Google/Chrome/Application/chrome.exe",
    ),
    "msedge": (
        *("microsoft-edge", "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        "${PROGRAMFILES(X86)}/Microsoft/Edge/Application/msedge.exe",
    ),
}
# What `playwright install` leaves in its folder.
DOWNLOADS = {
    "chromium-headless-shell": ("*_headless_shell-*/*/chrome-headless-shell*", "*_headless_shell-*/*/headless_shell"),
    "chromium": ("chromium-*/*/chrome", "chromium-*/*/chrome.exe", "chromium-*/*/*.app/Contents/MacOS/*"),
}
DOWNLOAD_FOLDERS = (
    *("$PLAYWRIGHT_BROWSERS_PATH", "$XDG_CACHE_HOME/ms-playwright", "~/.cache/ms-playwright"),
    *("~/Library/Caches/ms-playwright", "$LOCALAPPDATA/ms-playwright"),
)


def candidates(channel: str | None, headless: bool) -> list[str]:
    """The best first: those on PATH, then Playwright's downloads, then installed applications, and snaps last."""
    channels = [channel] if channel else [name for name in CHANNELS if headless or "headless" not in name]
    names = [name for each in channels for name in CHANNELS.get(each, ())]
    places = [
        *(name for name in names if "/" not in name),
        *(path for each in channels for path in _downloads(each)),
        *(os.path.expandvars(name) for name in names if "/" in name),
    ]
    found = dict.fromkeys(filter(None, map(shutil.which, places)))
    return sorted(found, key=lambda path: "snap" in Path(path).parts)  # a snap is slow to start


def _downloads(channel: str) -> Iterator[str]:
    for written in DOWNLOAD_FOLDERS:
        folder = Path(os.path.expandvars(written)).expanduser()
        for pattern in DOWNLOADS.get(channel, ()) if folder.is_absolute() else ():
            yield from sorted(map(str, folder.glob(pattern)), reverse=True)  # the newest first
