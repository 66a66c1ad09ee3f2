"""The real settings, in a throwaway home. Nothing in the environment can point the tests at real data."""

import atexit
import os
import shutil
import tempfile

for name in ("REDIS_URL", "USAGELAB_URL", "USAGELAB_S3_BUCKET", "USAGELAB_LOG_FORMAT", "USAGELAB_RUN_HOURS"):
    os.environ.pop(name, None)
os.environ["DATABASE_URL"] = os.environ.get("USAGELAB_TEST_DATABASE_URL", "")
os.environ["USAGELAB_HOME"] = tempfile.mkdtemp(prefix="usagelab-test-")
atexit.register(shutil.rmtree, os.environ["USAGELAB_HOME"], ignore_errors=True)

from usagelab.settings import *  # noqa: E402, F403
from usagelab.settings import DATABASES, HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, so that threads and the processes of runs can open it.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0  # a live server's threads would keep the test database open
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
