"""Time and memory against the number of images, and how quickly each limit is refused."""

import struct
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

from peers.program import FOVEA, ROOT, command, stopwatch

CONFIG = f'task.type = "predict"\nmodel = {{ weights = "{ROOT}/configs/quickstart/model", size = 32 }}\n'


def make_images(folder, count):
    for number in range(count):
        file = folder / ("normal", "dr")[number % 2] / f"{number}.ppm"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"P6 2 2 255\n" + number.to_bytes(12))


def watch_run(config, out, count):
    """The seconds to the first image's record, and the memory in MB at a tenth and at nine tenths of the images."""
    start, first, memory, lines = time.perf_counter(), None, [], 0
    with subprocess.Popen(command(config, out), stdout=subprocess.DEVNULL) as process:
        while not (out / "records.jsonl").exists():
            time.sleep(0.002)
        with open(out / "records.jsonl", "rb") as records:
            while len(memory) < 2 and process.poll() is None:
                lines += records.read().count(b"\n")
                first = first or (time.perf_counter() - start if lines > 2 else None)
                if lines > count * (0.1, 0.9)[len(memory)]:
                    memory.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) / 256)
                time.sleep(0.005)
    return first, memory, time.perf_counter() - start


def past_each_limit(scratch):
    header = b"IHDR" + struct.pack(">IIBBBBB", 15_000, 15_000, 8, 2, 0, 0, 0)
    chunks = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"
    (scratch / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
    (scratch / "long.csv").write_text("image,label\n" + "a.png,dr\n" * 10_000_001)
    return {
        "an image of 225 megapixels": CONFIG + 'data.path = "huge.png"',
        "a config over 1 MB": CONFIG + "#" * 2**20,
        "a config 33 levels deep": CONFIG + "data" + ".a" * 33 + " = 1",
        "a table of over 10 million rows": CONFIG + 'data = { type = "table", path = "long.csv" }',
    }


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print("| Images | `check` (s) | To the first result (s) | Whole run (s) | MB at 10% and 90% | Report (MB) |")
        print("|---|---|---|---|---|---|")
        for count in (10_000, 100_000):
            make_images(scratch / str(count), count)
            out = scratch / f"run-{count}"
            first, memory, whole = watch_run(CONFIG + f'data.path = "{count}"', out, count)
            check = stopwatch([FOVEA, "check", f"{out}.toml", "--quiet"])
            report = (out / "report.html").stat().st_size / 2**20
            print(
                f"| {count} | {check.seconds:.1f} | {first:.2f} | {whole:.1f} "
                f"| {memory[0]:.0f}, {memory[1]:.0f} | {report:.1f} |"
            )

        print("\n| Refusing | Seconds | MB |\n|---|---|---|")
        for limit, config in past_each_limit(scratch).items():
            refusal = stopwatch(command(config, scratch / "refused"), status=2)
            print(f"| {limit} | {refusal.seconds:.2f} | {refusal.megabytes:.0f} |")
