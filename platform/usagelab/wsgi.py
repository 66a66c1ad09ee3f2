import gc

import scipy.sparse.csgraph  # commands load these late, and a page should not
import scipy.special  # noqa: F401
from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

from usagelab.home import setup

setup()
application = WSGIHandler()
reverse("start")  # imports every view now, not during someone's first request
gc.freeze()  # or each full collection would walk all of that, and stall every thread
