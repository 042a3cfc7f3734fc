class Wait(float):
    """Seconds for which work has nothing to do, such as while a server thinks."""
