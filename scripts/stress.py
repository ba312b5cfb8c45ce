#!/usr/bin/env python3
"""Send Sprat valid commands in a seeded random order, with random pauses.

Every `go` must get exactly one `bestmove`, which pyffish finds legal, and every
`isready` its `readyok`, with no error, hang or crash.

    scripts/stress.py target/release/sprat --commands 100000
"""

import argparse
import queue
import random
import subprocess
import sys
import threading
import time
from collections import deque
from functools import cache

import pyffish
from fairy_rules import MINICHESS

VARIANTS = ["chess", "gardner", "minichess", "losalamos"]
PATIENCE_SECONDS = 60


@cache
def legal_moves(variant: str, fen: str) -> tuple[str, ...]:
    return tuple(pyffish.legal_moves(variant, fen, []))


def random_fen(generator: random.Random, variant: str) -> str:
    """Some are of finished games."""
    fen: str = pyffish.start_fen(variant)
    for _ in range(generator.randrange(80)):
        if moves := legal_moves(variant, fen):
            fen = pyffish.get_fen(variant, fen, [generator.choice(sorted(moves))])
    return fen


class Session:
    """An engine, and the answers that it still owes."""

    def __init__(self, command: str, seed: int) -> None:
        self.random = random.Random(seed)
        self.fens = [
            (variant, random_fen(self.random, variant))
            for variant in ["chess", "gardner", "losalamos"] * 15
        ]
        self.variant = "chess"
        self.fen: tuple[str, str] | None = None
        self.moves_owed: deque[tuple[str, tuple[str, ...]]] = deque()
        self.readies_owed = self.searches = 0
        self.may_be_unbounded = False
        self.sent: deque[str] = deque(maxlen=40)
        self.lines: queue.Queue[str | None] = queue.Queue()
        self.process = subprocess.Popen(
            [command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.startswith(("bestmove", "readyok", "info string error")):
                self.lines.put(line.strip())
        self.lines.put(None)

    def fail(self, cause: str) -> None:
        self.process.kill()
        sys.exit("\n".join([*self.sent, f"error: {cause}"]))

    def send(self, line: str) -> None:
        assert self.process.stdin
        self.sent.append(line)
        try:
            self.process.stdin.write(line + "\n")
            self.process.stdin.flush()
        except BrokenPipeError:
            self.fail("the engine has ended")

    def legal_now(self) -> tuple[str, ...]:
        board, fen = self.fen or (self.variant, pyffish.start_fen(self.variant))
        is_minichess = (board, self.variant) == ("gardner", "minichess")
        return legal_moves("minichess" if is_minichess else board, fen)

    def go(self) -> str:
        number, legal = self.random.randint, self.legal_now()
        limits = [
            f"depth {number(0, 7)}",
            f"nodes {number(1, 20_000)}",
            f"movetime {number(0, 10)}",
            f"wtime {number(-5, 100)} btime {number(0, 100)} winc {number(0, 3)}",
            f"mate {number(1, 60)} nodes {number(1, 50_000)}",
        ]
        clauses = self.random.sample(limits, number(0, 2))
        mode = self.random.choice([[], [], [], ["ponder"], ["infinite"]])
        self.may_be_unbounded = bool(mode) or not clauses
        if legal and self.random.random() < 0.1:
            legal = tuple(self.random.choices(sorted(legal), k=2))
            clauses.append(f"searchmoves {' '.join(legal)}")
        line = " ".join(["go", *mode, *clauses])
        self.moves_owed.append((line, legal or ("(none)",)))
        self.searches += 1
        return line

    def position(self) -> str:
        self.fen = self.random.choice([None, *self.fens])
        return f"position fen {self.fen[1]}" if self.fen else "position startpos"

    def option(self) -> str:
        name, value = self.random.choice(
            [
                ("Hash", str(self.random.randint(1, 16))),
                ("Threads", str(self.random.randint(1, 4))),
                ("MultiPV", str(self.random.choice([1, 1, 3]))),
                ("UCI_Variant", self.random.choice(VARIANTS)),
                ("Evaluation", self.random.choice(["net", "net", "handwritten"])),
                ("Skill Level", str(self.random.choice([20, 20, 20, 5]))),
            ]
        )
        if name == "UCI_Variant":
            self.variant = value
        return f"setoption name {name} value {value}"

    def ready(self) -> str:
        self.readies_owed += 1
        return "isready"

    def step(self) -> None:
        others = ["stop", "stop", "ponderhit", "ponderhit", "ucinewgame", "d", "eval"]
        makers = [self.go, self.position, self.option, self.ready]
        makers.append(lambda: self.random.choice(others))
        self.send(self.random.choices(makers, [4, 2, 2, 1, 4])[0]())
        if self.random.random() < 0.3:
            time.sleep(self.random.random() * 0.004)
        if self.random.random() < 0.1:
            self.collect()

    def next_line(self) -> str | None:
        try:
            return self.lines.get(timeout=PATIENCE_SECONDS)
        except queue.Empty:
            self.fail(f"no answer in {PATIENCE_SECONDS} s")
            raise

    def collect(self) -> None:
        if self.may_be_unbounded:
            self.send("stop")
        while self.moves_owed or self.readies_owed:
            line = self.next_line() or "the end of the output"
            if line == "readyok" and self.readies_owed:
                self.readies_owed -= 1
            elif line.startswith("bestmove") and self.moves_owed:
                go, legal = self.moves_owed.popleft()
                if line.split()[1] not in legal:
                    self.fail(f"'{go}' got '{line}', and not one of {legal}")
            else:
                self.fail(f"unexpected: {line}")

    def finish(self) -> None:
        self.collect()
        self.send("quit")
        if (line := self.next_line()) is not None:
            self.fail(f"unexpected: {line}")
        if self.process.wait(PATIENCE_SECONDS) != 0:
            self.fail(f"the exit code is {self.process.returncode}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sprat")
    parser.add_argument("--commands", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    pyffish.load_variant_config(MINICHESS)
    session = Session(arguments.sprat, arguments.seed)
    for _ in range(arguments.commands):
        session.step()
    session.finish()
    print(f"{arguments.commands} commands: {session.searches} searches, each answered")


if __name__ == "__main__":
    main()
