import os
import shutil

import pytest

import cleartree as ct

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, with its sandbox unless this is root, for whom it can't start."""
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=QUIET, chromium_sandbox=not root
        )


@pytest.fixture
def visit(browser, tmp_path):
    """Write a report and open it. It must raise no error, and ask for nothing but itself."""
    page, problems, path = browser.new_page(), [], tmp_path / "report.html"
    page.on("pageerror", problems.append)
    page.on("console", lambda message: problems.append(message.text))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    own = (path.as_uri(), "data:")
    page.on("request", lambda asked: asked.url.startswith(own) or problems.append(asked.url))

    def visit(model, X, y, **options):
        page.goto(ct.report(model, X, y, path, **options).as_uri())
        return page

    yield visit
    page.close()
    assert not problems
