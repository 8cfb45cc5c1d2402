import pytest
from support.daemon import Daemon


@pytest.fixture
def start_daemon(tmp_path):
    """Starts daemons with the given flags, each on data of its own, and stops them after the test."""
    started = []

    def start(*flags, **options):
        started.append(Daemon(tmp_path / f"daemon-{len(started)}", *flags, **options))
        return started[-1]

    yield start
    for daemon in started:
        daemon.stop()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


def pytest_unconfigure(config):
    """Ends the output with one plain line of totals."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        count = {outcome: len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")}
        print(f"{count['passed']} passed, {count['failed'] + count['error']} failed, {count['skipped']} skipped")
