"""`python -m plywise`."""

from plywise.cli import main

if __name__ == "__main__":
    main()
