"""One router for each kind of thing. An operation calls the same loader and service as its page."""
