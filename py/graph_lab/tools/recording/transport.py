"""HTTP for the command line: each request runs on a thread, so that the client never blocks."""

import threading
from contextlib import suppress

import requests

_CONNECT_SECONDS = 10


class ThreadExchange:
    def __init__(self, url: str, token: str, body: str) -> None:
        self.status, self.body, self.ended = 0, "", False
        self._cancelled = False
        threading.Thread(target=self._run, args=(url, token, body), daemon=True).start()

    def _run(self, url: str, token: str, body: str) -> None:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with suppress(requests.RequestException, ValueError), requests.Session() as session:
            session.trust_env = (
                False  # no proxy and no .netrc: the token goes to the endpoint alone
            )
            response = session.request(
                "POST" if body else "GET",
                url,
                data=body,
                headers=headers | {"Content-Type": "application/json"},
                stream=True,
                allow_redirects=False,
                timeout=(_CONNECT_SECONDS, None),
            )
            self.status, response.encoding = response.status_code, "utf-8"
            for text in response.iter_content(None, decode_unicode=True):
                if self._cancelled:
                    break
                self.body += str(text)
            response.close()
        self.ended = True

    def cancel(self) -> None:
        self._cancelled = True
