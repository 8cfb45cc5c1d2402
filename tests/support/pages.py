"""Reading the dashboard's pages and the HTML report without a browser."""
import urllib.parse
from html.parser import HTMLParser

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
VOID = {"meta", "link", "img", "input", "br"}


class Page(HTMLParser):
    """`elements` are (tag, attributes) pairs. Every element must be closed, and in order."""

    def __init__(self, source):
        super().__init__()
        self.source, self.elements, self.open, self.pieces = source, [], [], []
        self.feed(source)
        assert not self.open, self.open
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag not in VOID:
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag, (tag, self.getpos())

    def handle_data(self, data):
        if "style" not in self.open:
            self.pieces.append(data)

    def find(self, tag, **wanted):
        wanted = {name.rstrip("_"): value for name, value in wanted.items()}
        return [found for name, found in self.elements if name == tag and wanted.items() <= found.items()]

    @property
    def links(self):
        return [link["href"] for link in self.find("a")]

    @property
    def next(self):
        return next((link["href"] for link in self.find("a", rel="next")), None)


def page(daemon, address, expect=200, **query):
    reply = daemon.request("GET", address, **query)
    assert (reply.status, reply.headers.get_content_type()) == (expect, "text/html"), (address, reply.text[-2000:])
    assert len(reply.body) < 500_000, address
    return Page(reply.text)


def post(daemon, address, fields, headers=None, **query):
    return daemon.request("POST", address, urllib.parse.urlencode(fields), headers=FORM | (headers or {}), **query)
