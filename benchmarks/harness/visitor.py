"""A researcher at a real server, who times its pages and its API."""

from collections.abc import Iterator
from statistics import median

import requests

from benchmarks.harness.case import Case, seconds
from tests.crowd import in_installation
from tests.installation import Installation, wait_for

PAGE_SECONDS, ALLOWED = 0.3, 12
PASSWORD = "a scripted researcher"


class Visitor:
    def __init__(self, installed: Installation) -> None:
        self.session = requests.Session()
        self.session.trust_env = False  # no proxy
        self.session.hooks["response"].append(lambda response, **options: response.raise_for_status())
        self.session.get(link := installed.serve())
        self.url = installed.url
        self._post(link, {"username": "first", "password1": PASSWORD, "password2": PASSWORD})
        token = in_installation(installed, "administrator_token()")
        self.session.headers["Authorization"] = f"Bearer {token}"

    def get(self, path: str) -> requests.Response:
        return self.session.get(f"{self.url}/{path}")

    def time(self, path: str) -> float:
        """The middle one of three tries. Each of the server's processes has caches of its own."""
        return median(seconds(lambda: self.get(path)) for _ in range(3))

    def call(self, operation: str, **body) -> dict:
        return self.session.post(f"{self.url}/api/{operation}", **body).json()

    def submit(self, page: str, form: dict, files: dict | None = None) -> None:
        self._post(f"{self.url}/admin/{page}", form, files)

    def await_runs(self) -> None:
        def states() -> set[str]:
            return {run["state"] for run in self.get("api/runs").json()["items"]}

        wait_for(lambda: not states() & {"queued", "running"}, 1800)
        assert states() == {"succeeded"}

    def _post(self, address: str, form: dict, files: dict | None = None) -> None:
        token = {"X-CSRFToken": self.session.cookies["usagelab_csrf"]}
        self.session.post(address, form, files=files, headers=token, allow_redirects=False)


def held_against_size(*sizes: dict[str, float]) -> Iterator[Case]:
    """Each step's seconds on a small input, a usual one, and one ten times as large."""
    _, usual, large = sizes
    for step in usual:
        print(f"{step:60}" + "".join(f"{each[step]:8.2f}" for each in sizes))
    slowest = max((step for step in usual if step.startswith("page /")), key=usual.get)
    yield Case(f"the slowest {slowest} (s)", usual[slowest], PAGE_SECONDS, lower_is_better=True)
    for step, taken in large.items():
        yield Case(f"{step} at ten times the size (s)", taken, ALLOWED * usual[step], lower_is_better=True)
