"""Reading a report's pages without a browser."""

from bs4 import BeautifulSoup


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def words(element):
    return " ".join(element.get_text().split())


def texts(page, selector):
    return [words(element) for element in page.select(selector)]


def entry_page(site, name):
    return read(site / "conjectures" / f"{name}.html")
