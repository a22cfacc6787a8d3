"""On the first start, compiles the learners in another process, where that cannot hold up the window."""

import subprocess
import sys
import time

from learners.crew import HEARTBEAT_SECONDS, Working
from learners.warm_up import WARMED, is_warm


class Compiler:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        if not all(map(is_warm, WARMED)):
            # -P keeps a stray "learners" folder in the user's working directory from being run.
            self._process = subprocess.Popen([sys.executable, "-P", "-m", "learners.warm_up"], stdin=subprocess.DEVNULL)

    def is_busy(self, everything: bool = False) -> bool:
        """Only ID3-k needs `everything`, and it comes last."""
        needed = WARMED if everything else WARMED[:-1]
        return self._process is not None and self._process.poll() is None and not all(map(is_warm, needed))

    def wait(self, everything: bool = False) -> Working[None]:
        while self.is_busy(everything):
            time.sleep(HEARTBEAT_SECONDS)
            yield

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
