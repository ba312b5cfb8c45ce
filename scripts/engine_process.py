"""A UCI engine as a child process, for the benchmarks."""

import re
import subprocess
from pathlib import Path
from types import TracebackType
from typing import Self


class Engine:
    def __init__(self, command: str, options: dict[str, str] | None = None) -> None:
        self.process = subprocess.Popen(
            [command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.ask("uci", "uciok")
        for name, value in (options or {}).items():
            self.tell(f"setoption name {name} value {value}")
        self.ask("isready", "readyok")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.process.communicate("quit\n")

    def tell(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def ask(self, line: str, last_starts_with: str) -> list[str]:
        """Sends a line, and returns the answer up to and including its last line."""
        assert self.process.stdout
        self.tell(line)
        answer = []
        for reply in self.process.stdout:
            answer.append(reply.strip())
            if reply.startswith(last_starts_with):
                return answer
        raise RuntimeError(f"{self.process.args!r} ended without answering '{line}'")

    def start_game(self, position: str) -> None:
        self.tell("ucinewgame")
        self.tell(f"position {position}")
        self.ask("isready", "readyok")

    def peak_megabytes(self) -> float:
        """The most memory that has been resident. Linux only."""
        return self.status_megabytes("VmHWM")

    def resident_megabytes(self) -> float:
        """Linux only."""
        return self.status_megabytes("VmRSS")

    def status_megabytes(self, field: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024


def last_number(lines: list[str], field: str) -> int:
    """The last value of a field such as `nodes` in an engine's answer."""
    return int(re.findall(rf"\b{field} (-?\d+)", "\n".join(lines))[-1])
