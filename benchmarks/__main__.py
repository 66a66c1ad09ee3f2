import argparse
import importlib
import json
import pkgutil
import sys
from contextlib import redirect_stdout

import benchmarks
from annotation.formats.errors import InputError


def main() -> None:
    modules = pkgutil.iter_modules(benchmarks.__path__)
    names = sorted(module.name for module in modules if not module.ispkg and not module.name.startswith("_"))
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Measures usagelab and a baseline. Above 1, usagelab is ahead."
    )
    parser.add_argument("name", choices=names)
    parser.add_argument("--json", action="store_true", help="print a list of case, ours, baseline and ratio")
    arguments = parser.parse_args()
    cases = []
    out = sys.stderr if arguments.json else sys.stdout
    try:
        # A benchmark may print details. They go to standard error, so that the result can be piped.
        with redirect_stdout(sys.stderr):
            for case in importlib.import_module(f"benchmarks.{arguments.name}").run():
                cases.append(case)
                print(case, file=out, flush=True)
    except InputError as error:
        sys.exit(str(error))
    if arguments.json:
        print(json.dumps([case.as_json() for case in cases], indent=1))


if __name__ == "__main__":
    main()
