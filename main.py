"""Starts the window."""

from detector_app.gui.app import main

if __name__ == "__main__":
    raise SystemExit(main())
