"""A browser hides why a request failed. This names what can still be told, and the fix."""

import re

_LOOPBACK = re.compile(r"http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/|$)", re.IGNORECASE)


def explain_silence(endpoint: str, origin: str, answered: bool) -> str:
    """`answered` is whether a request got through whose answer the page may not read."""
    is_secure, is_local = origin.startswith("https:"), _LOOPBACK.match(endpoint)
    if is_secure and endpoint.lower().startswith("http:") and not is_local:
        return (
            f"This page is on https, so the browser blocks {endpoint} as mixed content. Put the "
            "server behind an https proxy, or open the lab from http://localhost."
        )
    allow = f"OLLAMA_ORIGINS={origin} ollama serve"
    if answered:
        return (
            f"A server answers at {endpoint}, but it refuses this page's origin. Stop it, and "
            f"start it with: {allow} (with no slash after the origin). A proxy must let "
            "OPTIONS requests through without a token, and put CORS headers on its own errors."
        )
    permission = (
        " If it is running, let this site reach your local network when the browser asks. Safari "
        "never does; there, open the lab from http://localhost."
    )
    return f"Nothing answers at {endpoint}. Start the server with: {allow}" + (
        permission if is_secure and is_local else ""
    )
