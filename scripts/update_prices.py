#!/usr/bin/env python3
"""Writes assets/prices.json from litellm's table of model prices.

pip download --no-deps litellm && scripts/update_prices.py litellm-*.whl
"""

from __future__ import annotations

import argparse
import json
import re
import zipfile
from pathlib import Path
from typing import Any, Dict

Entry = Dict[str, Any]
Row = Dict[str, Any]

TABLE_IN_WHEEL = "litellm/model_prices_and_context_window_backup.json"
PROVIDERS = ["anthropic", "openai", "gemini", "openrouter"]
RATE_FIELDS = {
    "input": "input_cost_per_token",
    "cache_write": "cache_creation_input_token_cost",
    "cache_read": "cache_read_input_token_cost",
    "output": "output_cost_per_token",
}

# Used only while litellm's table lacks the model.
MISSING_MODELS: dict[str, Row] = {
    "claude-opus-5-6": {"input": 4, "cache_write": 5, "cache_read": 0.2, "output": 20},
    "claude-sonnet-5-6": {"input": 2, "cache_write": 2.5, "cache_read": 0.1, "output": 10},
}

# litellm's table has no dates. A change is added while the table still has the input rate from before the change.
FLASH_CHANGE: tuple[float, Row] = (0.75, {"from": "2027-01-01", "input": 1.5, "cache_read": 0.15, "output": 7.5})
ANNOUNCED_CHANGES = dict.fromkeys(["gemini-3.6-flash", "gemini-3.7-flash", "gemini-3.8-flash"], FLASH_CHANGE)


def read_table(path: Path) -> dict[str, Entry]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as wheel:
            return dict(json.loads(wheel.read(TABLE_IN_WHEEL)))
    return dict(json.loads(path.read_bytes()))


def is_usable(name: str, entry: Entry) -> bool:
    # The table also gives a price of zero where the price is not known.
    return (
        entry.get("mode") in ("chat", "responses")
        and all(entry.get(RATE_FIELDS[rate]) for rate in ("input", "output"))
        and not re.search(r"^ft:|audio|tts|search-|deep-research|computer-use", name)
    )


def rates_of(entry: Entry, suffix: str = "") -> Row:
    rates = {}
    for rate, field in RATE_FIELDS.items():
        per_token = entry.get(field + suffix) or entry.get(field)
        if per_token:
            per_million = round(per_token * 1e6, 6)
            rates[rate] = int(per_million) if per_million == int(per_million) else per_million
    return rates


def rows_of(entry: Entry) -> list[Row]:
    tiers = (re.fullmatch(r"input_cost_per_token_above_(\d+)k_tokens", field) for field in entry)
    thousands = sorted(int(tier[1]) for tier in tiers if tier and entry[tier[0]])
    return [rates_of(entry), *({"above": k * 1000, **rates_of(entry, f"_above_{k}k_tokens")} for k in thousands)]


def prices_in(table: dict[str, Entry]) -> dict[str, list[Row]]:
    prices: dict[str, list[Row]] = {}
    seen = set()
    for provider in PROVIDERS:
        for key, entry in table.items():
            name = key.rpartition("/")[2]
            # regreen reads a dot as a dash, since OpenRouter's names have dots where Anthropic's have dashes.
            spelling = name.replace(".", "-")
            if entry.get("litellm_provider") == provider and is_usable(name, entry) and spelling not in seen:
                seen.add(spelling)
                prices[name] = rows_of(entry)
    for name, row in MISSING_MODELS.items():
        if name not in seen:
            prices[name] = [row]
    for name, (earlier_input, row) in ANNOUNCED_CHANGES.items():
        if name in prices and prices[name][0]["input"] == earlier_input:
            prices[name].append(row)
    # regreen falls back on the name without its date.
    undated = {name: re.sub(r"-\d{4}-?\d\d-?\d\d$", "", name) for name in prices}
    return {name: rows for name, rows in prices.items() if undated[name] == name or prices.get(undated[name]) != rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path, help="litellm's wheel, or its model_prices_and_context_window.json")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent.parent / "assets" / "prices.json")
    arguments = parser.parse_args()
    prices = prices_in(read_table(arguments.table))
    if set(prices) <= set(MISSING_MODELS):
        parser.error(f"{arguments.table} holds no prices")
    lines = [f"  {json.dumps(name)}: {json.dumps(rows)}" for name, rows in sorted(prices.items())]
    arguments.output.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
