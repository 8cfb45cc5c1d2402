"""tensile-logic on 312 MB of real files."""
import json

import pytest
from support import kernelgate, needs_shared
from support.corpus import assert_matches_expected, corpus_folder

pytestmark = [needs_shared, pytest.mark.slow]


def test_the_corpus_gets_upstreams_verdict_in_the_same_bytes_at_any_thread_count():
    command = ["check", "tensile-logic", corpus_folder(), "--format=json"]
    one, two = (kernelgate(*command, f"--jobs={jobs}").stdout for jobs in (1, 2))
    assert_matches_expected(json.loads(one))
    assert one.splitlines() == two.splitlines()
