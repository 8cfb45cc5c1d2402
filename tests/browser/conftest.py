import subprocess

import pytest
from support import TOP
from support.browser import Browser
from support.daemon import Daemon
from support.history import alerts


@pytest.fixture(scope="session")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    """No test may leave an error on the console."""
    chromium.driver.get("about:blank")
    chromium.emulate()
    chromium.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    chromium.console_errors()
    yield chromium
    assert chromium.console_errors() == []


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A daemon with the demo's history, which tests leave as it is."""
    daemon = Daemon(tmp_path_factory.mktemp("demo") / "data", "--no-auth", "--demo", validate=False)
    subprocess.run([TOP / "deploy/demo", daemon.url], check=True)
    alerts(daemon)
    yield daemon
    daemon.stop()
