#!/usr/bin/env python
"""The `usagelab` command, under the name that Django users expect."""

from usagelab.cli import main

if __name__ == "__main__":
    main()
