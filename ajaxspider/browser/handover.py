"""The program that Playwright starts in Chromium's place. It gives the crawler both pipes, and becomes Chromium.

Arguments: the crawler's Unix socket, Chromium, and its flags. It runs without site-packages.
"""

import os
import socket
import sys

PIPE = (3, 4)  # Chromium reads from the first descriptor and writes to the second

if __name__ == "__main__":
    crawler = socket.socket(socket.AF_UNIX)
    crawler.connect(sys.argv[1])
    socket.send_fds(crawler, [b"%020d" % os.getpid()], PIPE)
    for descriptor in PIPE:
        os.dup2(crawler.fileno(), descriptor)
    os.execvp(sys.argv[2], sys.argv[2:])
