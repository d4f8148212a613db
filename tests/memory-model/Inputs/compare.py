"""Compiles every kind of access, at every scope and ordering, with cgen and with llc.

The two must give the same accesses, cache policies and cache operations, and wait for the same
counters between them. Arguments: the counters for which cgen may wait where llc does not, joined
by commas, and then the flags for both compilers.
"""
import re
import subprocess
import sys

SCOPES = ["singlethread", "wavefront", "workgroup", "agent", "", "workgroup-one-as", "one-as"]
ORDERINGS = {
    "%r = load atomic i32, {pointer} {order}, align 4": "unordered monotonic acquire seq_cst",
    "store atomic i32 %v, {pointer} {order}, align 4": "monotonic release seq_cst",
    "%unused = atomicrmw xchg {pointer}, i32 %v {order}": "monotonic acquire release acq_rel",
    "%r = atomicrmw xchg {pointer}, i32 %v {order}": "acquire seq_cst",
}
HINTED = [
    "%r = load volatile i32, {pointer}",
    "%r = load i32, {pointer}, !nontemporal !0",
    "store volatile i32 %v, {pointer}",
    "store i32 %v, {pointer}, !nontemporal !0",
]
ACCESS = re.compile(r"(?:global|flat|buffer|scratch)_(load|store|atomic)\w*|ds_\w+")
POLICY = re.compile(r"\b(?:glc|slc|dlc|sc[01]|nt|th:\w+|scope:\w+)")


def cases():
    for scope in SCOPES:
        prefix = f'syncscope("{scope}") ' if scope else ""
        for ordering in ["acquire", "release", "seq_cst"]:
            yield 1, f"fence {prefix}{ordering}"
        for space in [0, 1, 3]:
            for form, orderings in ORDERINGS.items():
                for ordering in orderings.split():
                    yield space, form.replace("{order}", prefix + ordering)
    for space in [0, 1, 3, 5]:
        for form in HINTED:
            yield space, form


def function(number, space, form):
    pointer = f"ptr addrspace({space}) %p"
    result = "%r" if form.startswith("%r") else "%v"
    return (f"define i32 @case_{number}({pointer}, i32 %v) {{\n"
            f"  {form.format(pointer=pointer)}\n  ret i32 {result}\n}}\n")


def steps(body):
    """Each memory instruction, and the return, with the counters that are awaited before it."""
    found, counters = [], set()
    for line in body.splitlines():
        mnemonic = (line.split() or [""])[0]
        access = ACCESS.match(mnemonic)
        if mnemonic.startswith("s_wait"):
            counters.update(re.findall(r"(?:vm|vs|lgkm|load|store|ds|km)cnt", line))
        elif access or mnemonic.startswith(("buffer_", "global_", "s_setpc")):
            name = access and access.group(1) or mnemonic
            found.append((name, POLICY.findall(line), counters))
            counters = set()
    return found


def compile_with(compiler, flags, module):
    command = [compiler, "-mtriple=amdgcn-amd-amdhsa", *flags]
    command += ["-verify-machineinstrs"] * (compiler == "cgen")
    text = subprocess.run(command, input=module, stdout=subprocess.PIPE, text=True, check=True)
    return [steps(body) for body in re.split(r"^case_\d+:", text.stdout, flags=re.M)[1:]]


def agree(ours, theirs, may_add):
    """What cgen has awaited early, it need not await again before the return."""
    optional = [set()] * (len(theirs) - 1) + [may_add]
    return len(ours) == len(theirs) and all(
        our[:2] == their[:2] and their[2] - spared <= our[2] <= their[2] | may_add
        for our, their, spared in zip(ours, theirs, optional))


def main():
    may_add, flags = set(sys.argv[1].split(",")), sys.argv[2:]
    module = "".join(function(number, *case) for number, case in enumerate(cases()))
    ours, theirs = (compile_with(compiler, flags, module + "!0 = !{i32 1}\n")
                    for compiler in ["cgen", "llc"])
    wrong = [f"{case}\n  cgen: {our}\n  llc:  {their}"
             for case, our, their in zip(cases(), ours, theirs, strict=True)
             if not agree(our, their, may_add)]
    sys.exit("\n".join(wrong) or None)


main()
