import os
import subprocess
import sys

import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from fairdesk.engine.thread_limits import one_blas_thread


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_an_audit_that_ends_leaves_the_limit_to_one_that_is_still_running():
    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert blas_threads() == {1}
        assert blas_threads() == {2}


def test_scikit_learn_has_one_thread_even_when_it_is_first_loaded():
    script = """
from threadpoolctl import threadpool_info
from fairdesk.engine.thread_limits import scikit_learn
with scikit_learn():
    import sklearn.ensemble
    assert {e["num_threads"] for e in threadpool_info() if e["user_api"] == "openmp"} == {1}
"""
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"OMP_NUM_THREADS": "4"}, check=True
    )
