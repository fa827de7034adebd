"""The seat's line to the arena: one JSON document a line, each answered by one."""

import json
import os
from threading import Lock
from typing import Any


class Line:
    def __init__(self) -> None:
        """Takes over standard input and output, so that nothing that the agent prints reaches the line."""
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._turn = Lock()
        nowhere = os.open(os.devnull, os.O_RDWR | os.O_CREAT)
        for standard in range(3):
            os.dup2(nowhere, standard)

    def receive(self) -> Any:  # noqa: ANN401
        if not (line := self._in.readline()):
            os._exit(0)
        return json.loads(line)

    def exchange(self, **message: object) -> Any:  # noqa: ANN401
        with self._turn:
            self._out.write(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
            self._out.flush()
            return self.receive()
