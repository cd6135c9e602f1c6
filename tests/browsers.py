"""Real browsers, where they are installed. CI must have them."""

import contextlib
import os
import shutil
import socket

import pytest


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        assert not os.environ.get("CI"), f"CI must install {names[0]}"
        pytest.skip(f"{names[0]} is not installed")
    return found


@contextlib.contextmanager
def chromium():
    path = program("chromium", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextlib.contextmanager
def firefox():
    """Playwright drives only its own builds of Firefox."""
    path = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Marionette deletes the file that it is given for its log, even if that is the null device.
    driver = Marionette(bin=path, port=port, headless=True, gecko_log="-")
    try:
        driver.start_session()
        yield driver
    finally:
        driver.quit()
        driver.cleanup()
