"""`python -m checker` is the same as `check`."""

import sys

if __name__ == "__main__":
    # `-m` puts the current folder first, where a student's random.py would replace Python's.
    if not sys.flags.safe_path:
        sys.path.append(sys.path.pop(0))

    from checker.cli import main

    main()
