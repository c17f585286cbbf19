"""Runs one row, and saves its records as they come: a crash loses only what was still to be measured."""

import importlib
import pickle
import sys
from pathlib import Path

from comparison.bench import Bench
from comparison.catalogue import ROWS


def main(name: str, settings_file: Path, records_file: Path) -> None:
    row, records = ROWS[name], []
    run = getattr(importlib.import_module(f"comparison.rows.{row.module}"), row.function)
    for record in run(Bench(pickle.loads(settings_file.read_bytes())), **row.options):
        print(f"  {record}", flush=True)
        records.append(record)
        records_file.with_suffix(".new").write_bytes(pickle.dumps(records))
        records_file.with_suffix(".new").replace(records_file)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
