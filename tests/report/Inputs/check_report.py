"""Usage: check_report.py TEXT_REPORT BITCODE_REPORT OBJECT

Checks that a JSON report adds up, agrees with the object's metadata as LLVM reads it, and differs
between text and bitcode only in files and lines."""
import json
import re
import subprocess
import sys


def load(path, hidden=()):
    with open(path, encoding="utf-8") as file:
        return json.load(file, object_hook=lambda members: {
            name: value for name, value in members.items() if name not in hidden})


def main(text, bitcode, code):
    assert load(text, ("file", "line")) == load(bitcode, ("file", "line"))
    notes = subprocess.check_output(["llvm-readelf", "--notes", code], text=True)
    kernels = {re.search(r"\.symbol: +(\S+)\.kd", entry)[1]: entry
               for entry in re.split(r"\n  - ", notes) if ".symbol:" in entry}
    functions = load(text)["functions"]
    assert {function["name"] for function in functions if function["is_kernel"]} == set(kernels)
    for function in functions:
        for ours, theirs in [("vgprs", "vgpr_count"), ("sgprs", "sgpr_count"),
                             ("scratch_bytes", "private_segment_fixed_size"),
                             ("lds_bytes", "group_segment_fixed_size")]:
            stated = re.search(rf"\.{theirs}: +(\d+)", kernels[function["name"]])[1]
            assert function["resources"][ours] == int(stated)
        assert function["spilled"] == sum(bank["spilled"] for bank in function["pressure"])
        assert function["resources"]["scratch_bytes"] >= 4 * function["spilled"]
        for bank in function["pressure"]:
            assert bank["peak"] == sum(value["registers"] for value in bank["live"])
            assert (bank["spilled"] > 0) == (bank["peak"] > bank["available"])


if __name__ == "__main__":
    main(*sys.argv[1:])
