"""The same as the textbook-qa command."""

from pipeline.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
