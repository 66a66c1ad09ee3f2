from django.core.handlers.wsgi import WSGIHandler

from usagelab.home import setup

setup()
application = WSGIHandler()
